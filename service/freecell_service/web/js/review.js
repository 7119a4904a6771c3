// @ts-check
// What a review says about a game's moves.

import { counted, moveInWords, whyUndecided } from "./words.js";

/**
 * A move that did harm, and a better one. It has no cost if it lost the game.
 * @typedef {{ move: object, better: object, cost?: number }} Mark
 *
 * @typedef {{ move: { notation: string }, verdict: string, movesToWin: number, cost: number, better?: object }} Judged
 * @typedef {{ moves: Judged[], par: number, won: boolean, stopReason: string }} Review a `ReviewGameResponse`
 */

/**
 * The facts that a review adds to a game: see game.js.
 * @param {Review} review
 */
export function findings({ moves, par }) {
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  for (const [index, { move, better, cost }] of moves.entries()) {
    if (better) marks.set(index, { move, better, cost: cost || undefined });
  }
  const lengths = moves.map(({ verdict, movesToWin }) =>
    verdict === "VERDICT_SOLVABLE" ? movesToWin : undefined,
  );
  return { marks, lengths: [par || undefined, ...lengths] };
}

/** @param {Review} review */
export function reviewInWords({ moves, par, won, stopReason }) {
  const costly = moves.filter(({ cost }) => cost).length;
  const losing = moves.findIndex(({ verdict, better }) => better && verdict === "VERDICT_UNSOLVABLE");
  const sentences = [
    par && (won ? `Won in ${counted(moves.length, "move")}; par is ${par}.` : `Par is ${par}.`),
    par && `${costly ? counted(costly, "move") : "No move"} made the win longer.`,
    losing >= 0 && `Move ${losing + 1} lost the game.`,
    isCutShort(stopReason) ? whyUndecided(stopReason) : !par && "It was lost from the start.",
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
