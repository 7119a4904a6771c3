// The dialog that starts a game: from a number, a pick by score or a pasted board, perhaps with its moves.
//
// It closes at once, so that the next keys are moves of the new game. If the game is refused, it comes back.

import { showReview } from "./coach.js";
import { byId } from "./dom.js";
import { gameMessage, newGame, numberOf } from "./game.js";
import { Refusal } from "./refusal.js";
import { RuleFields } from "./rule-fields.js";
import { isStandard, rulesMessage } from "./rules.js";
import { sentence } from "./words.js";

export class NewGameDialog {
  #dialog = byId("new-game");
  #form = this.#dialog.querySelector("form");
  #fields = this.#form.elements;
  #ruleFields = new RuleFields(byId("game-rules"), byId("house-rules"));
  #problem = this.#form.querySelector("[role=alert]");
  #server;
  #session;
  #starting = 0; // how many of its games wait to start

  /** `start` runs an action that replaces the game. */
  constructor(server, session, start) {
    this.#server = server;
    this.#session = session;
    this.#form.addEventListener("input", () => this.#letBoardBringRules());
    this.#form.addEventListener("change", () => this.#enableFields());
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const [rules, values] = [this.#ruleFields.rules, Object.fromEntries(new FormData(this.#form))];
      this.#dialog.close();
      this.#starting++;
      await start((signal) => this.#open(rules, values, signal).catch((error) => this.#fail(error)));
      this.#starting--;
    });
    this.#form.querySelector("[data-close]").addEventListener("click", () => this.#dialog.close());
  }

  /** Opens with the rules and the start of the game on show, or of the one that is about to be. */
  show() {
    if (!this.#starting) {
      const { game } = this.#session.view;
      this.#form.reset();
      this.#ruleFields.rules = game?.rules ?? {};
      this.#fields.way.value = game?.board ? "byText" : "byNumber";
      this.#fields.deal.value = game?.deal ?? "";
      this.#fields.board.value = game?.board ?? "";
    }
    this.#problem.textContent = "";
    this.#enableFields();
    this.#dialog.showModal();
    const start = this.#fields[this.#fields.way.value === "byText" ? "board" : "deal"];
    start.focus();
    start.select();
  }

  /** The last game's rules would win over those of a new board. */
  #letBoardBringRules() {
    const { way, board } = this.#fields;
    const isNewBoard = way.value === "byText" && board.value !== this.#session.view.game?.board;
    if (isNewBoard) this.#ruleFields.clearInherited();
  }

  #enableFields() {
    const { way, minScore, maxScore } = this.#fields;
    for (const fieldset of this.#form.querySelectorAll("fieldset"))
      fieldset.disabled = !fieldset.dataset.ways.includes(way.value);
    minScore.disabled = maxScore.disabled = !isStandard(this.#ruleFields.rules);
  }

  /** The dialog shows a refusal itself. To the queue, the start is then one that was withdrawn. */
  #fail(error) {
    if (!(error instanceof Refusal)) throw error;
    this.show();
    this.#problem.textContent = sentence(error.message);
    throw new DOMException(error.message, "AbortError");
  }

  /** Pasted moves go to a review, which reads them in any of their forms. */
  async #open(rules, { way, deal, board, minScore, maxScore, moves }, signal) {
    if (way === "byScore") {
      const request = {
        rules: rulesMessage(rules),
        minScore: numberIn(minScore),
        maxScore: numberIn(maxScore),
      };
      deal = numberOf((await this.#server.call("PickDeal", request, signal)).deal);
    }
    const given = newGame({ deal, board }, rules);
    if (!moves?.trim()) return this.#session.open(given, signal);
    const game = await this.#session.completed(given, signal);
    const request = { game: { ...gameMessage(game), movesText: moves } };
    const review = await this.#server.call("ReviewGame", request, signal);
    await showReview(this.#session, { ...game, at: Infinity }, review, { isOpening: true }, signal);
  }
}

const numberIn = (text) => (text ? Number(text) : undefined);
