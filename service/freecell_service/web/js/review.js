// @ts-check
// What a review says about a line's moves.

import { SOLVABLE, UNSOLVABLE } from "./facts.js";
import { counted, moveInWords } from "./words.js";

/**
 * A move that did harm, and a better one. It has no cost if it lost the game.
 * @typedef {{ move: object, better: { notation: string }, cost?: number }} Mark
 *
 * `lengths` are the moves to win from each position that was reviewed. The line may have grown since.
 * @typedef {{ lengths: (number | undefined)[], won: boolean, isRough: boolean }} Review
 * @typedef {{ moves: string[], marks: Map<number, Mark>, review?: Review }} Line see game.js
 *
 * @typedef {{ move: { notation: string }, verdict: string, movesToWin: number, cost: number, better?: Mark["better"] }} Judged
 */

/**
 * @param {{ moves: Judged[], par: number, won: boolean, stopReason: string }} answer a `ReviewGameResponse`
 * @returns {Line}
 */
export function reviewed({ moves, par, won, stopReason }) {
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  for (const [index, { move, better, cost }] of moves.entries()) {
    if (better) marks.set(index, { move, better, cost: cost || undefined });
  }
  const lengths = moves.map(({ verdict, movesToWin }) => (verdict === SOLVABLE ? movesToWin : undefined));
  const review = { lengths: [par || undefined, ...lengths], won, isRough: isCutShort(stopReason) };
  return { moves: moves.map(({ move }) => move.notation), marks, review };
}

/**
 * Whether another review would add nothing.
 * @param {Line} line
 */
export const isReviewed = ({ moves, review }) =>
  review?.lengths.length === moves.length + 1 && !review.isRough;

/**
 * Adds what is known of a line to the facts of its game.
 * @param {Line} line
 * @param {import("./facts.js").Facts} start
 */
export function learnFrom({ moves, marks, review }, start) {
  let facts = start;
  for (let index = 0; index <= moves.length; index++) {
    const [length, mark] = [review?.lengths[index], marks.get(index)];
    if (length !== undefined) facts.learnWin(length);
    if (mark) facts.after([mark.better.notation]).learnWin((length ?? Infinity) - 1);
    facts = facts.after(moves.slice(index, index + 1));
    if (mark && !mark.cost) facts.learn({ verdict: UNSOLVABLE });
  }
}

/**
 * The index of the move that lost the game, or else of the first that cost the most.
 * @param {Line["marks"]} marks
 */
export function worstIn(marks) {
  const harm = (/** @type {number} */ index) => marks.get(index)?.cost ?? Infinity;
  return [...marks.keys()].sort((a, b) => harm(b) - harm(a) || a - b).at(0);
}

/**
 * It speaks of the line, which the player may not have played to its end.
 * @param {Line} line
 */
export function reviewInWords({ moves, marks, review }) {
  if (!review) return "";
  const { lengths, won, isRough } = review;
  const [[par], count] = [lengths, lengths.length - 1];
  const costly = [...marks.values()].filter(({ cost }) => cost).length;
  const sentences = [
    count < moves.length && `Reviewed up to move ${count}.`,
    won && `This line wins in ${counted(count, "move")}.`,
    par && `Par is ${par}, and ${costly ? counted(costly, "move") : "no move"} made the win longer.`,
    isRough ? "The review was cut short." : !par && !won && "It was lost from the start.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {string | undefined} stopReason */
export const isCutShort = (stopReason) => Boolean(stopReason) && stopReason !== "STOP_REASON_UNSPECIFIED";

/** @param {Mark} mark */
export const toneOfMark = ({ cost }) => (cost ? "unsure" : "bad");

/** @param {Mark} mark */
export const harmOf = ({ cost }) => (cost ? `cost ${counted(cost, "move")}` : "lost the game");

/**
 * The note for the position before a marked move.
 * @param {Mark} mark
 * @param {number} index
 * @param {object} position
 */
export function noteOn(mark, index, position) {
  const [played, better] = [mark.move, mark.better].map((move) => moveInWords(move, position));
  return {
    text: `Move ${index + 1} ${harmOf(mark)}: ${played}. Better: ${better}.`,
    tone: "hint",
    arrows: [
      { move: mark.move, tone: "bad" },
      { move: mark.better, tone: "good" },
    ],
  };
}
