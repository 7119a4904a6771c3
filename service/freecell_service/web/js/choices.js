// The legal moves, grouped by their verdicts.

import { byId, html, onFirstClick, refill } from "./dom.js";
import { cardSign, colourOf, landingOf, moveInWords, toneOf } from "./words.js";

const HEADINGS = { good: "Keep the win", unsure: "Undecided", bad: "Lose", plain: "Being judged" };

export class Choices extends EventTarget {
  preview; // { move, tone } for the move under the pointer or the focus

  #play;
  #drawn;

  draw({ choices, position }, play) {
    if (choices === this.#drawn) return;
    this.#play = play;
    this.#drawn = choices;
    this.preview = undefined;
    const groups = Object.keys(HEADINGS).flatMap((tone) => {
      const moves = choices
        .filter(({ move, verdict }) => toneOf(verdict) === tone && !isBetweenCells(move))
        .map(({ move }) => move);
      return moves.length ? [this.#group(distinct(moves, position), position, tone)] : [];
    });
    refill(byId("choices"), groups.length ? groups : [html("p", {}, "No moves to make.")]);
  }

  #group(moves, position, tone) {
    const title = html("h3", {}, HEADINGS[tone], html("span", {}, String(moves.length)));
    const items = moves.map((move) => html("li", {}, this.#button(move, position, tone)));
    return html("div", { "data-tone": tone }, title, html("ul", { "aria-label": HEADINGS[tone] }, ...items));
  }

  #button(move, position, tone) {
    const { card, place } = landingOf(move, position);
    const label = { "aria-label": moveInWords(move, position), title: move.notation };
    const button = html("button", label, sign(move.card), " → ", card ? sign(card) : place);
    onFirstClick(button, () => this.#play(move));
    button.onpointermove = button.onfocus = () => this.#show({ move, tone });
    button.onpointerleave = button.onblur = () => this.#show(undefined);
    return button;
  }

  #show(preview) {
    if (preview?.move === this.preview?.move) return;
    this.preview = preview;
    this.dispatchEvent(new Event("change"));
  }
}

const isBetweenCells = ({ source, destination }) => [source, destination].every((id) => id.includes("CELL"));

const sign = (card) => html("span", { class: colourOf(card) }, cardSign(card));

/** One empty cell or column stands for all of them. */
function distinct(moves, position) {
  const words = moves.map((move) => moveInWords(move, position));
  return moves.filter((_, index) => words.indexOf(words[index]) === index);
}
