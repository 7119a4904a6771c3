// @ts-check
// A small chart of a reviewed line. The moves to win fall by one with each good move, and a bar shows each cost.

import { svg } from "./dom.js";
import { harmOf, toneOfMark } from "./review.js";

const [WIDTH, HEIGHT] = [340, 72];
const [LEFT, RIGHT, TOP, BOTTOM] = [28, WIDTH - 10, 9, HEIGHT - 15]; // of the plot, inside the numbers
const [WIDEST_BAR, LOWEST_BAR, REACH] = [8, 5, 6];
const TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];
const MOST_TICKS = 6;

/** @typedef {import("./review.js").Line} Line */

/**
 * @param {Line} line
 * @param {number} at
 * @param {(at: number) => void} goTo
 */
export function drawChart({ moves, marks, review }, at, goTo) {
  const lengths = review?.lengths ?? [];
  const longest = Math.max(0, ...lengths.map((length) => length ?? 0));
  if (!longest) return [];
  const step = (RIGHT - LEFT) / Math.max(1, moves.length);
  const x = (/** @type {number} */ index) => LEFT + index * step;
  const y = (/** @type {number} */ length) => BOTTOM - (length / longest) * (BOTTOM - TOP);

  // The line breaks off where no win is known.
  const path = lengths.map((length, index) =>
    length === undefined ? "" : `${lengths[index - 1] === undefined ? "M" : "L"}${x(index)} ${y(length)}`,
  );
  const tick = TICKS.find((each) => moves.length / each <= MOST_TICKS) ?? moves.length;
  const ticks = Array.from({ length: Math.floor(moves.length / tick) + 1 }, (_, index) => index * tick);
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Moves to win, along the game" },
    svg("path", { class: "axis", d: `M${LEFT} ${BOTTOM}H${RIGHT}M${x(at)} 0V${BOTTOM}` }),
    ...[0, longest].map((length) => label(length, LEFT - 6, y(length) + 3, "end")),
    ...ticks.map((index) => label(index, x(index), HEIGHT - 3, "middle")),
    label("Moves to win", RIGHT, TOP + 3, "end"),
    svg("path", { class: "lengths", d: path.join("") }),
    ...bars(marks, x, Math.min(0.8 * step, WIDEST_BAR)),
  );
  chart.addEventListener("click", (/** @type {MouseEvent} */ { clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    const place = (((clientX - left) / width) * WIDTH - LEFT) / step;
    const [mark] = [...marks.keys()].sort((a, b) => Math.abs(a - place) - Math.abs(b - place));
    goTo(Math.abs(mark - place) * step <= REACH ? mark : Math.round(place));
  });
  return [chart];
}

/**
 * A bar is narrower than a move, so none covers another.
 * @param {Line["marks"]} marks
 * @param {(index: number) => number} x
 * @param {number} width
 */
function bars(marks, x, width) {
  const highest = Math.max(...[...marks.values()].map(({ cost = 0 }) => cost));
  return [...marks].map(([index, mark]) => {
    const height = Math.max(LOWEST_BAR, (mark.cost ? (0.6 * mark.cost) / highest : 1) * (BOTTOM - TOP));
    const box = { x: x(index) - width / 2, y: BOTTOM - height, width, height };
    const title = svg("title", {}, `Move ${index + 1} ${harmOf(mark)}`);
    return svg("rect", { ...box, "data-tone": toneOfMark(mark) }, title);
  });
}

/** @type {(text: string | number, x: number, y: number, anchor: string) => SVGElement} */
const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, String(text));
