// Draws a card's face, 100 wide and 140 high. The index is along the top, which shows when the card is covered.

import { html, svg } from "./dom.js";
import { colourOf, rankSign } from "./words.js";

const [LEFT, MIDDLE, RIGHT] = [26, 50, 74];
const [TOP, BOTTOM] = [50, 123];

// A pip is [x, how far down from 0 to 1].
const sides = (...downs) =>
  downs.flatMap((down) => [
    [LEFT, down],
    [RIGHT, down],
  ]);
const middle = (...downs) => downs.map((down) => [MIDDLE, down]);
const PIPS = {
  2: middle(0, 1),
  3: middle(0, 1 / 2, 1),
  4: sides(0, 1),
  5: [...sides(0, 1), ...middle(1 / 2)],
  6: sides(0, 1 / 2, 1),
  7: [...sides(0, 1 / 2, 1), ...middle(1 / 4)],
  8: [...sides(0, 1 / 2, 1), ...middle(1 / 4, 3 / 4)],
  9: [...sides(0, 1 / 3, 2 / 3, 1), ...middle(1 / 2)],
  T: [...sides(0, 1 / 3, 2 / 3, 1), ...middle(1 / 6, 5 / 6)],
};

export function drawCard(card) {
  const face = svg(
    "svg",
    { viewBox: "0 0 100 140" },
    svg("text", { class: "rank", x: 8, y: 27 }, rankSign(card)),
    art(card[1], "translate(81 17) scale(1.1)", "suit"),
    ...picture(card),
  );
  return html("div", { class: `card ${colourOf(card)}`, "data-card": card }, face);
}

/** The outline of a place for cards. A foundation's shows its suit. */
export function drawSlot(suit) {
  const emblem = suit ? [art(suit, "translate(50 70) scale(2.4)")] : [];
  return svg("svg", { class: "slot", viewBox: "0 0 100 140", "aria-hidden": true }, ...emblem);
}

function picture([rank, suit]) {
  const large = "translate(50 90) scale(2.9)";
  if (rank === "A") return [art(suit, large)];
  if (!PIPS[rank]) return [art(rank, undefined, "court")];
  const pips = PIPS[rank].map(([x, down]) =>
    art(suit, `translate(${x} ${TOP + down * (BOTTOM - TOP)}) rotate(${down > 1 / 2 ? 180 : 0}) scale(0.92)`),
  );
  return [svg("g", { class: "pips" }, ...pips), art(suit, large, "emblem")];
}

function art(name, transform, className) {
  return svg("use", { href: `art.svg#${name}`, transform, class: className });
}
