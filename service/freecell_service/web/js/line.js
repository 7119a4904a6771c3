// The line on show: its review, its moves, each a way to its position, and the other lines where they branch off.

import { drawChart } from "./chart.js";
import { byId, html, refill, setText } from "./dom.js";
import { forkOf, lineOf, newGame } from "./game.js";
import { harmOf, reviewInWords, toneOfMark, worstIn } from "./review.js";
import { counted, moveAsTyped } from "./words.js";

const NO_GAME = newGame({}, {});
const PREVIEWED_MOVES = 3;

export class Line {
  #list = byId("line");
  #drawn;
  #goTo;

  /** `goTo` is given a line's moves, and how many of them are to be played. */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  draw({ game = NO_GAME, position }) {
    const last = this.#drawn;
    if (game === last) return;
    this.#drawn = game;
    const [{ at, on, lines }, line] = [game, lineOf(game)];
    const { moves, marks, review } = line;
    if (lines !== last?.lines || on !== last.on) {
      refill(
        this.#list,
        this.#items(game, (move) => moveAsTyped(move, position)),
      );
      refill(byId("review"), this.#summary(line));
    }
    setText(byId("line-name"), on ? "Side line" : lines.length > 1 ? "Main line" : "Moves");
    setText(byId("progress"), moves.length ? `${at} of ${moves.length}` : "");
    byId("chart").replaceChildren(...drawChart(line, at, (to) => this.#goTo(moves, to)));

    const buttons = this.#list.querySelectorAll(".move");
    const current = buttons[marks.has(at) ? at : at - 1];
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    const isNewReview = review && !last?.lines.some((other) => other.review === review);
    this.#reveal((isNewReview && buttons[worstIn(marks)]) || current || buttons[0]);
  }

  #summary(line) {
    const worst = worstIn(line.marks);
    if (!line.review || worst === undefined) return [reviewInWords(line)].filter(Boolean);
    const { cost } = line.marks.get(worst);
    const words = `Move ${worst + 1} ${cost ? `cost the most: ${cost}` : "lost the game"}.`;
    return [`${reviewInWords(line)} `, this.#button({ class: "plain" }, line.moves, worst, words)];
  }

  #items({ lines, on }, written) {
    const { moves, marks } = lines[on];
    const [sideFrom, worst] = [forkOf(moves, lines[0].moves), worstIn(marks)];
    const rows = moves.map((move, index) => {
      const kinds = ["move", index >= sideFrom && "side", index === worst && "worst"];
      const attributes = { class: kinds.filter(Boolean).join(" "), "data-number": index + 1 };
      return [html("li", {}, this.#move(attributes, moves, index, written(move), marks.get(index)))];
    });
    rows.push([]);
    for (const [index, other] of lines.entries()) {
      const fork = forkOf(moves, other.moves);
      if (index !== on)
        rows[fork].push(this.#branch(index ? "Side line" : "Main line", other.moves, fork, written));
    }
    return rows.flat();
  }

  /** A marked move leads to the position before it, where the better one can be shown. */
  #move(attributes, moves, index, text, mark) {
    if (!mark) return this.#button(attributes, moves, index + 1, text);
    const marked = { ...attributes, "data-tone": toneOfMark(mark), title: `This move ${harmOf(mark)}` };
    const signs = mark.cost ? ["?", html("small", {}, `+${mark.cost}`)] : ["??"];
    return this.#button(marked, moves, index, text, ...signs);
  }

  #branch(name, moves, fork, written) {
    const first = moves.slice(fork, fork + PREVIEWED_MOVES).map(written);
    const more = moves.length > fork + PREVIEWED_MOVES ? ` … ${counted(moves.length, "move")}` : "";
    const text = `${name}: ${fork + 1}. ${first.join(" ")}${more}`;
    return html("li", { class: "branch" }, this.#button({}, moves, fork + 1, text));
  }

  #button(attributes, moves, at, ...children) {
    const button = html("button", attributes, ...children);
    button.onclick = () => this.#goTo(moves, at);
    return button;
  }

  /** A move in view stays where it is. scrollIntoView would also scroll a phone's page away from the table. */
  #reveal(button) {
    const { scrollTop, clientHeight } = this.#list;
    const { offsetTop = 0, offsetHeight = 0 } = button ?? {};
    if (offsetTop + offsetHeight / 2 < scrollTop || offsetTop + offsetHeight / 2 > scrollTop + clientHeight)
      this.#list.scrollTop = offsetTop - (clientHeight - offsetHeight) / 2;
  }
}
