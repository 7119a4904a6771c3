// @ts-check
// A goal as people write it, such as "3 nines" or "KS QH", and as the service's `Goal` message.

import { cardsUpTo, RANKS, SUITS } from "./piles.js";
import { Refusal } from "./refusal.js";

/** @typedef {{ cards: string[], count: number, maxMoves?: number }} Goal */

const DECK = [...RANKS].flatMap((rank) => [...SUITS].map((suit) => rank + suit));
const RANK_GROUPS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings";
const SUIT_GROUPS = ["clubs", "diamonds", "hearts", "spades"];
const COUNTS = ["one", "two", "three", "four"];
const COUNTED = new RegExp(`^(?:([1-9]\\d?|${COUNTS.join("|")})(?: (of )| ?[x×] ?| ))?(.+)$`);

/** @type {(names: string[], signs: string) => [string, string[]][]} */
const groups = (names, signs) =>
  names.map((name, index) => [name, DECK.filter((card) => card.includes(signs[index]))]);
const GROUPS = new Map([
  ["cards", DECK],
  ...groups(RANK_GROUPS.split(" "), RANKS),
  ...groups(SUIT_GROUPS, SUITS),
]);
const OTHER_NAMES = new Map([
  ...groups([...RANKS.toLowerCase(), "10"], `${RANKS}T`),
  ["all", DECK],
  ["all cards", DECK],
]);

/**
 * Which cards a goal's text names, and how many of them must be home.
 * @param {string} text
 * @returns {Goal}
 */
export function readGoal(text) {
  const words = text.toLowerCase().match(/[^\s,+-]+/g) ?? [];
  const [, number, of, rest = ""] = COUNTED.exec(words.join(" ")) ?? [];
  const count = number ? COUNTS.indexOf(number) + 1 || Number(number) : 0;
  const group = OTHER_NAMES.get(rest) ?? ["", "s", "es"].map((end) => GROUPS.get(rest + end)).find(Boolean);
  // A bare 9 could be nine cards or the nines, and "2 of hearts" two hearts or one card.
  const isUnclear = number ? of && SUIT_GROUPS.includes(rest) : /^\d+$/.test(rest);
  if (group && !isUnclear) return { cards: group, count };
  const cards = rest.toUpperCase().split(" ");
  if (cards.every((card) => /^(10|[2-9TJQKA])[CDHS♣♦♥♠]$/.test(card))) return { cards, count };
  const examples = "4 aces, 3 nines, 30 cards, KS QH or 1 of KS QH";
  throw new Refusal(`“${text.slice(0, 40)}” is not a goal: write one such as ${examples}`);
}

/**
 * The cards of a goal that the server has read, as text that `readGoal` takes.
 * @param {Goal} goal
 */
export function writeGoal(goal) {
  const { cards, count } = inFull(goal);
  const [name] = [...GROUPS].find(([, group]) => String(group) === String(cards)) ?? [];
  if (name) return `${count} ${count === 1 ? name.replace(/(?<=x)es$|s$/, "") : name}`;
  return `${count < cards.length ? `${count} of ` : ""}${cards.join(" ")}`;
}

/**
 * The same goal as the page's two rules.
 * @param {Goal | undefined} goal
 */
export const goalRules = (goal) =>
  goal && { goal: isWholeWin(goal) ? undefined : writeGoal(goal), within: goal.maxMoves };

/** @param {Goal} goal */
export const isWholeWin = (goal) => inFull(goal).count === DECK.length;

/**
 * The goal with its defaults filled in, and its cards in order.
 * @param {Goal} goal
 */
export function inFull({ cards, count }) {
  const named = DECK.filter((card) => !cards.length || cards.includes(card));
  return { cards: named, count: count || named.length };
}

/**
 * The cards to point out on the table: none if every card counts.
 * @param {Goal | undefined} goal
 */
export const wantedBy = (goal) => (goal && goal.cards.length < DECK.length ? goal.cards : []);

/**
 * @param {Goal} goal
 * @param {string[]} foundations
 */
export function countHome(goal, foundations) {
  const home = foundations.flatMap(cardsUpTo);
  return inFull(goal).cards.filter((card) => home.includes(card)).length;
}
