// The legal moves, grouped by their verdicts. They keep their order when the distances come, lest a click miss.

import { byId, html, refill } from "./dom.js";
import { cardSign, colourOf, counted, landingOf, moveAsTyped, moveInWords, toneOf } from "./words.js";

const HEADINGS = { good: "Keep the win", unsure: "Undecided", bad: "Lose", plain: "Being judged" };

export class Choices extends EventTarget {
  preview; // { move, tone } for the move under the pointer or the focus

  #choose;
  #drawn = {};

  /** `choose` is given a move in words, which mean the same in whichever position has its turn by then. */
  constructor(choose) {
    super();
    this.#choose = choose;
  }

  draw(view) {
    const choices = listedIn(view);
    const grouping = String(choices.map(({ verdict }) => verdict));
    if (view !== this.#drawn.view || grouping !== this.#drawn.grouping) {
      this.#drawn = { view, grouping, buttons: choices.map((choice) => this.#button(choice, view.position)) };
      this.preview = undefined;
      const groups = Object.keys(HEADINGS).flatMap((tone) => {
        const buttons = this.#drawn.buttons.filter((_, index) => toneOf(choices[index].verdict) === tone);
        return buttons.length ? [group(buttons, tone)] : [];
      });
      refill(byId("choices"), groups.length ? groups : [html("p", {}, "No moves to make.")]);
    }
    for (const [index, { move, distance }] of choices.entries()) {
      const [button, isKnown] = [this.#drawn.buttons[index], distance < Infinity];
      button.lastChild.textContent = isKnown ? distance : "";
      button.title =
        moveAsTyped(move.notation, view.position) + (isKnown ? `: wins in ${counted(distance, "move")}` : "");
      button.classList.toggle("best", isKnown && distance === view.facts.movesToWin);
    }
  }

  #button({ move, verdict, words }, position) {
    const { card, place } = landingOf(move, position);
    const text = html("span", {}, sign(move.card), " → ", card ? sign(card) : place);
    const button = html("button", { "aria-label": words }, text, html("small", {}));
    button.onclick = () => this.#choose(words);
    button.onpointermove = button.onfocus = () => this.#show({ move, tone: toneOf(verdict) });
    button.onpointerleave = button.onblur = () => this.#show(undefined);
    return button;
  }

  #show(preview) {
    if (preview?.move === this.preview?.move) return;
    this.preview = preview;
    this.dispatchEvent(new Event("change"));
  }
}

/** The choices worth listing, each with its words. One empty cell or column stands for all of them. */
export function listedIn({ choices, position }) {
  const worded = choices
    .filter(({ move }) => !isBetweenCells(move))
    .map((choice) => ({ ...choice, words: moveInWords(choice.move, position) }));
  return [...Map.groupBy(worded, ({ words }) => words).values()].map((alike) => ({
    ...(alike.find(({ verdict }) => toneOf(verdict) === "good") ?? alike[0]),
    move: alike[0].move,
    distance: Math.min(...alike.map(({ distance }) => distance)),
  }));
}

function group(buttons, tone) {
  const title = html("h3", {}, HEADINGS[tone], html("span", {}, tone === "good" ? "Moves to win" : ""));
  const items = buttons.map((button) => html("li", {}, button));
  return html("div", { "data-tone": tone }, title, html("ul", { "aria-label": HEADINGS[tone] }, ...items));
}

const isBetweenCells = ({ source, destination }) => [source, destination].every((id) => id.includes("CELL"));

const sign = (card) => html("span", { class: colourOf(card) }, cardSign(card));
