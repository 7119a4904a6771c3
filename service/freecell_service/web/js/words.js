// The page's English for the server's names.

import { pileIn, RANKS } from "./piles.js";
import { VARIANTS } from "./rules.js";

const RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split(" ");
const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const LABELS = {
  free_cells: "“Cells”",
  min_score: "“Lowest score”",
  max_score: "“Highest score”",
  max_number: "the highest number",
  max_moves: "“Move limit”",
  supermove: "“Longest run”",
  ...Object.fromEntries(VARIANTS.map(({ word, title }) => [word, title])),
};
const LIMITS = { STOP_REASON_STATE_LIMIT: "positions", STOP_REASON_MEMORY_LIMIT: "memory" };
const TONES = { VERDICT_SOLVABLE: "good", VERDICT_UNSOLVABLE: "bad", VERDICT_UNKNOWN: "unsure" };

export const titleOf = (variant) => VARIANTS.find(({ value }) => value === variant).title;

/** A server's message with the form's labels for the API's fields, and without the command line's flags. */
export function inFormWords(message, field) {
  const name = field?.split(".").at(-1);
  const subject = Object.hasOwn(LABELS, name) ? `${name}: ` : "";
  return (field ? message.replace(`${field}: `, subject) : message)
    .replace(/ \(\w+, or --[\w-]+\)/g, "")
    .replace(/(?<!['"])\b\w+\b/g, (word) => (Object.hasOwn(LABELS, word) ? LABELS[word] : word));
}

export const toneOf = (verdict) => TONES[verdict] ?? "plain";

export const colourOf = ([, suit]) => ("DH".includes(suit) ? "red" : "black");

export const rankSign = ([rank]) => (rank === "T" ? "10" : rank);

export const cardSign = (card) => rankSign(card) + SUIT_SIGNS[card[1]];

export const cardInWords = ([rank, suit]) => `${RANK_WORDS[RANKS.indexOf(rank)]} of ${SUIT_WORDS[suit]}`;

/** Over ten columns, the keys "12" are a column. So a move between two columns is shown with a dash. */
export const moveAsTyped = (notation, { columns }) =>
  columns.length > 10 ? notation.replace(/^(\d)(?=\d(v|$))/, "$1-") : notation;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (clause) =>
  clause[0].toUpperCase() + clause.slice(1) + (clause.endsWith(".") ? "" : ".");

export const whyUndecided = (stopReason) => `The search ran out of ${LIMITS[stopReason] ?? "time"}.`;

/** Where a move from this position ends: on a card, or else in a kind of place. */
export function landingOf({ destination }, position) {
  const { kind, cards } = pileIn(position, destination);
  return kind === "column" && cards.length ? { card: cards.at(-1) } : { place: kind };
}

export function moveInWords(move, position) {
  const { card, place } = landingOf(move, position);
  const places = { cell: "to a cell", column: "to an empty column", home: "to the foundation" };
  return `${cardInWords(move.card)} ${card ? `onto ${cardInWords(card)}` : places[place]}`;
}
