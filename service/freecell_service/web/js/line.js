// The game's moves, each a way back or forward to its position.

import { byId, html, refill, setText } from "./dom.js";
import { harmOf, toneOfMark } from "./review.js";

export class Line {
  #list = byId("line");
  #drawn;

  draw(game, goTo) {
    if (game === this.#drawn) return;
    const { line = [], at = 0, marks } = game ?? {};
    if (line !== this.#drawn?.line || marks !== this.#drawn.marks) {
      refill(
        this.#list,
        line.map((move, index) => item(move, index, marks.get(index))),
      );
      this.#list.onclick = ({ target }) => target.matches("button") && goTo(Number(target.value));
    }
    this.#drawn = game;
    setText(byId("progress"), line.length ? `${at} of ${line.length}` : "");

    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#list.children[marks?.has(at) ? at : at - 1];
    current?.firstChild.setAttribute("aria-current", "step");
    // scrollIntoView would also scroll a phone's page away from the table.
    this.#list.scrollTop = (current?.offsetTop ?? 0) - this.#list.clientHeight / 2;
  }
}

/** A marked move leads to the position before it, where the better one can be shown. */
function item(move, index, mark) {
  if (!mark) return html("li", {}, html("button", { value: index + 1 }, move));
  const attributes = { value: index, "data-tone": toneOfMark(mark), title: `This move ${harmOf(mark)}` };
  return html("li", {}, html("button", attributes, move + (mark.cost ? "?" : "??")));
}
