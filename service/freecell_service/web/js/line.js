// The game's moves, each a way back or forward to its position.

import { byId, html, refill, setText } from "./dom.js";

export class Line {
  #list = byId("line");
  #drawn;

  constructor(goTo) {
    this.#list.addEventListener(
      "click",
      ({ target }) => target.matches("button") && goTo(Number(target.value)),
    );
  }

  draw({ game }) {
    if (game === this.#drawn) return;
    const { line = [], at = 0, losingMove } = game ?? {};
    if (line !== this.#drawn?.line || losingMove !== this.#drawn.losingMove) {
      refill(
        this.#list,
        line.map((move, index) => item(move, index, index === losingMove)),
      );
    }
    this.#drawn = game;
    setText(byId("progress"), line.length ? `${at} of ${line.length}` : "");

    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#list.children[at - 1];
    current?.firstChild.setAttribute("aria-current", "step");
    // scrollIntoView would also scroll a phone's page away from the table.
    this.#list.scrollTop = (current?.offsetTop ?? 0) - this.#list.clientHeight / 2;
  }
}

function item(move, index, hasLost) {
  const marks = hasLost ? { "data-tone": "bad", title: "The move that lost" } : {};
  return html("li", {}, html("button", { value: index + 1, ...marks }, hasLost ? `${move}??` : move));
}
