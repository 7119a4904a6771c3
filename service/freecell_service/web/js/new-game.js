// The dialog that starts a game: from a number, a pick by score or a pasted board, perhaps with its moves.

import { showReview } from "./coach.js";
import { byId } from "./dom.js";
import { gameMessage, newGame, numberOf } from "./game.js";
import { RuleFields } from "./rule-fields.js";
import { isStandard } from "./rules.js";
import { Refusal } from "./server.js";
import { sentence } from "./words.js";

export class NewGameDialog {
  #dialog = byId("new-game");
  #form = this.#dialog.querySelector("form");
  #fields = this.#form.elements;
  #ruleFields = new RuleFields(byId("game-rules"), byId("house-rules"));
  #problem = this.#form.querySelector("[role=alert]");
  #server;
  #session;
  #attempt;
  #hasDraft = false; // whether it holds something typed that has not started a game

  /** `start` runs an action that replaces the game. */
  constructor(server, session, start) {
    this.#server = server;
    this.#session = session;
    this.#form.addEventListener("input", () => {
      this.#hasDraft = true;
      this.#letBoardBringRules();
    });
    this.#form.addEventListener("change", () => this.#enableFields());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      start((signal) => this.#start(signal));
    });
    this.#form.querySelector("[data-close]").addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => this.#attempt?.abort());
  }

  /** Opens as it was left, or else with the rules and the start of the game on show. */
  show() {
    const { game } = this.#session.view;
    if (game && !this.#hasDraft) {
      this.#ruleFields.rules = game.rules;
      this.#fields.deal.value = game.deal ?? "";
      this.#fields.board.value = game.board ?? "";
      this.#fields.moves.value = this.#problem.textContent = "";
    }
    this.#letBoardBringRules();
    this.#enableFields();
    this.#dialog.showModal();
    this.#fields.deal.select();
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

  async #start(signal) {
    this.#attempt = new AbortController();
    this.#problem.textContent = "";
    this.#form.ariaBusy = true;
    try {
      await this.#open(this.#ruleFields.rules, AbortSignal.any([signal, this.#attempt.signal]));
      this.#hasDraft = false;
      this.#dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problem.textContent = sentence(error.message);
    } finally {
      this.#form.ariaBusy = false;
    }
  }

  /** Pasted moves go to a review, which reads them in any of their forms. */
  async #open(rules, signal) {
    const game = newGame(await this.#chooseStart(rules, signal), rules);
    const { moves } = this.#fields;
    if (moves.matches(":disabled") || !moves.value.trim()) return this.#session.open(game, signal);
    const request = { game: { ...gameMessage(game), movesText: moves.value } };
    const review = await this.#server.call("ReviewGame", request, signal);
    await showReview(this.#session, { ...game, at: Infinity }, review, signal);
  }

  async #chooseStart(rules, signal) {
    const { way, deal, board, minScore, maxScore } = this.#fields;
    if (way.value === "byText") return { board: board.value };
    const [method, request] =
      way.value === "byNumber"
        ? ["GetDeal", { longNumber: deal.value }]
        : ["PickDeal", { minScore: numberIn(minScore), maxScore: numberIn(maxScore) }];
    return { deal: numberOf((await this.#server.call(method, { rules, ...request }, signal)).deal) };
  }
}

const numberIn = (input) => (input.value && !input.disabled ? input.valueAsNumber : undefined);
