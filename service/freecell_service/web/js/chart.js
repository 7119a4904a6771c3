// @ts-check
// A small chart of the moves to win along a reviewed game. It falls by one with each good move.

import { svg } from "./dom.js";
import { harmOf, toneOfMark } from "./review.js";

const [WIDTH, HEIGHT, MARGIN, DOT] = [300, 56, 6, 4];

/** @typedef {{ at: number, marks: Map<number, import("./review.js").Mark>, lengths?: (number | undefined)[] }} Game */

export class Chart {
  #figure;
  /** @type {Game | undefined} */
  #drawn;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.#figure = figure;
  }

  /**
   * @param {Game | undefined} game
   * @param {(at: number) => void} goTo
   */
  draw(game, goTo) {
    if (game === this.#drawn) return;
    this.#drawn = game;
    this.#figure.hidden = !game?.lengths?.some(Boolean);
    if (game?.lengths && !this.#figure.hidden)
      this.#figure.lastElementChild?.replaceWith(picture(game, game.lengths, goTo));
  }
}

/**
 * @param {Game} game
 * @param {(number | undefined)[]} lengths
 * @param {(at: number) => void} goTo
 */
function picture({ at, marks }, lengths, goTo) {
  const known = lengths.filter((length) => length !== undefined);
  const [shortest, longest] = [Math.min(...known), Math.max(...known)];
  const step = (WIDTH - 2 * MARGIN) / Math.max(1, lengths.length - 1);
  const x = (/** @type {number} */ index) => MARGIN + index * step;
  const y = (/** @type {number} */ index) =>
    HEIGHT -
    MARGIN -
    (((lengths[index] ?? shortest) - shortest) / (longest - shortest || 1)) * (HEIGHT - 2 * MARGIN);

  // The line breaks off where no win is known.
  const path = lengths.map((length, index) =>
    length === undefined ? "" : `${lengths[index - 1] === undefined ? "M" : "L"}${x(index)} ${y(index)}`,
  );
  const dots = [...marks].map(([index, mark]) =>
    svg(
      "circle",
      { cx: x(index), cy: y(index), r: DOT, "data-tone": toneOfMark(mark), "data-at": index },
      svg("title", {}, `Move ${index + 1} ${harmOf(mark)}`),
    ),
  );
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Moves to win, along the game" },
    svg("path", { class: "cursor", d: `M${x(at)} 0v${HEIGHT}` }),
    svg("path", { class: "lengths", d: path.join("") }),
    ...dots,
  );
  chart.addEventListener("click", (/** @type {MouseEvent} */ { target, clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    const nearest = Math.round((((clientX - left) / width) * WIDTH - MARGIN) / step);
    goTo(Number(/** @type {SVGElement} */ (target).dataset.at ?? nearest));
  });
  return chart;
}
