// @ts-check
// What the server has said about the positions of one game, as a tree of moves. A proved verdict is never replaced.

export const [SOLVABLE, UNSOLVABLE, UNKNOWN] = ["VERDICT_SOLVABLE", "VERDICT_UNSOLVABLE", "VERDICT_UNKNOWN"];

export class Facts {
  /** @type {string | undefined} */
  verdict;
  /** @type {string | undefined} Why the verdict is unknown. */
  stopReason;
  /** The length of the shortest win that is known from here. */
  movesToWin = Infinity;
  /** Whether the position and its moves have had their searches. */
  isJudged = false;
  /** @type {object | undefined} For the searches that the player asks for. Undefined is the server's default. */
  budget;
  /** @type {Set<string>} The commands for which even the largest budget was too small. */
  exhausted = new Set();

  #before;
  /** @type {Map<string, Facts>} */
  #after = new Map();

  /** @param {Facts} [before] */
  constructor(before) {
    this.#before = before;
  }

  get isProved() {
    return this.verdict === SOLVABLE || this.verdict === UNSOLVABLE;
  }

  /**
   * The facts of the position after these legal moves. Whatever follows a loss is lost.
   * @param {string[]} moves
   */
  after(moves) {
    /** @type {Facts} */
    let facts = this;
    for (const move of moves) {
      const next = facts.#after.get(move) ?? new Facts(facts);
      if (facts.verdict === UNSOLVABLE) next.verdict = UNSOLVABLE;
      facts.#after.set(move, next);
      facts = next;
    }
    return facts;
  }

  /** @param {{ verdict?: string, stopReason?: string }} answer */
  learn({ verdict, stopReason }) {
    if (verdict === SOLVABLE) this.learnWin(Infinity);
    else if (verdict && !this.isProved) Object.assign(this, { verdict, stopReason });
  }

  /**
   * A win from here is also one from every position that led here.
   * @param {number} length
   */
  learnWin(length) {
    /** @type {Facts | undefined} */
    let facts = this;
    for (let moves = length; facts; facts = facts.#before, moves++) {
      if (facts.verdict === SOLVABLE && facts.movesToWin <= moves) return;
      facts.verdict = SOLVABLE;
      facts.movesToWin = Math.min(facts.movesToWin, moves);
    }
  }
}
