// The dialog that starts a game: from a number, a pick by score or a pasted board.

import { byId, html } from "./dom.js";
import { isStandard, newGame, readDealNumber, rulesMessage } from "./game.js";
import { Refusal } from "./server.js";
import { sentence, titleOf } from "./words.js";

export class NewGameDialog {
  #dialog = byId("new-game");
  #form = this.#dialog.querySelector("form");
  #fields = this.#form.elements;
  #problem = this.#form.querySelector("[role=alert]");
  #server;
  #session;
  #attempt;

  constructor(server, session, variants) {
    this.#server = server;
    this.#session = session;
    this.#fields.variant.append(...variants.map((value) => html("option", { value }, titleOf(value))));
    this.#fields.variant.addEventListener("change", () => {
      this.#fields.columns.value = this.#fields.cells.value = "";
    });
    this.#form.addEventListener("change", () => this.#enableFields());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start();
    });
    this.#form.querySelector("[data-close]").addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => this.#attempt?.abort());
  }

  /** Opens with the rules and the start of the game on show. */
  show() {
    const { game } = this.#session.view;
    if (game) {
      const { variant, columns, cells, autoPlay } = game.rules;
      for (const [name, value] of Object.entries({
        variant,
        columns,
        cells,
        deal: game.deal,
        board: game.board,
      })) {
        this.#fields[name].value = value ?? "";
      }
      this.#fields.autoPlay.checked = autoPlay;
    }
    this.#problem.textContent = "";
    this.#form.ariaBusy = false;
    this.#enableFields();
    this.#dialog.showModal();
    this.#fields.deal.select();
  }

  get #rules() {
    const { variant, columns, cells, autoPlay } = this.#fields;
    return {
      variant: variant.value,
      columns: numberIn(columns),
      cells: numberIn(cells),
      autoPlay: autoPlay.checked,
    };
  }

  #enableFields() {
    const { way, minScore, maxScore } = this.#fields;
    for (const fieldset of this.#form.querySelectorAll("fieldset"))
      fieldset.disabled = fieldset.name !== way.value;
    minScore.disabled = maxScore.disabled = !isStandard(this.#rules);
  }

  async #start() {
    this.#attempt?.abort();
    this.#attempt = new AbortController();
    const [rules, { signal }] = [this.#rules, this.#attempt];
    this.#problem.textContent = "";
    this.#form.ariaBusy = true;
    try {
      await this.#session.open(newGame(await this.#chooseStart(rules, signal), rules), signal);
      this.#dialog.close();
    } catch (error) {
      if (error instanceof Refusal) this.#problem.textContent = sentence(error.message);
      else this.#session.report(error);
    } finally {
      if (!signal.aborted) this.#form.ariaBusy = false;
    }
  }

  async #chooseStart(rules, signal) {
    const { way, deal, board, minScore, maxScore } = this.#fields;
    if (way.value === "byNumber") return { deal: readDealNumber(deal.value) };
    if (way.value === "byText") return { board: board.value };
    const request = {
      rules: rulesMessage(rules),
      minScore: numberIn(minScore),
      maxScore: numberIn(maxScore),
    };
    return { deal: (await this.#server.call("PickDeal", request, signal)).deal.number };
  }
}

const numberIn = (input) => (input.value && !input.disabled ? input.valueAsNumber : undefined);
