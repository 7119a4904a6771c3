// @ts-check
// Turns typed keys into moves, each key in its turn. A move is played as soon as it has its two piles.

import { pilesOf, symbolOf } from "./piles.js";

/**
 * @typedef {object} TypedMove
 * @property {string} text
 * @property {string[]} counts how many cards could go between its two piles
 * @property {object} game as it was before the move
 * @property {import("./problems.js").Problems["all"]} problems likewise
 * @property {object} after the view that it led to
 */

export class Typist {
  #session;
  #hand;
  /** Whether a "1" has been typed that may be the start of 10 to 13. */
  #isOnOne = false;
  /** @type {TypedMove | undefined} */
  #lastMove;
  /** @type {TypedMove | undefined} The same, if the last keys were "v1", which may be the start of "v10" to "v13". */
  #lastOfOne;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./hand.js").Hand} hand
   */
  constructor(session, hand) {
    this.#session = session;
    this.#hand = hand;
  }

  /**
   * @param {string} key a letter, a digit, or a space for whatever parts two labels
   * @param {AbortSignal} signal
   */
  async type(key, signal) {
    const last = this.#lastOfOne;
    this.#lastOfOne = undefined;
    if (last && last.after === this.#session.view && last.counts.includes(`1${key}`)) {
      this.#lastMove = last;
      return this.amend(`v1${key}`, signal);
    }
    if (this.#isOnOne && this.#pile(`1${key}`)) return this.#touch(`1${key}`, signal);
    await this.finish(signal);
    if (key === "1" && this.#pile("10")) {
      this.#isOnOne = true;
      this.#session.view.tell("1…  Type the column’s second digit, or a space for column 1.");
    } else if (key !== " ") await this.#touch(key === "0" ? "10" : key, signal);
  }

  /**
   * No more digits will come.
   * @param {AbortSignal} signal
   */
  async finish(signal) {
    if (this.#isOnOne) await this.#touch("1", signal);
  }

  cancel() {
    if (this.#isOnOne) this.#session.view.learn({ note: undefined });
    this.#isOnOne = false;
  }

  /**
   * Takes back the move just typed, and plays it again with its card or its count.
   * @param {string} ending such as ":2c" or "v3"
   * @param {AbortSignal} signal
   */
  async amend(ending, signal) {
    const [session, last] = [this.#session, this.#lastMove];
    this.#lastMove = undefined;
    if (!last || last.after !== session.view)
      return session.problems.add(`“${ending}” must follow a move’s two piles, as in hc:2C or 26v3.`);
    session.problems.removeAll(last.problems);
    if (session.view.game !== last.game) await session.show(last.game, { isOpening: false }, signal);
    await session.play({ text: last.text + ending.replace(/:.*/, (card) => card.toUpperCase()) }, signal);
    if (ending === "v1") this.#lastOfOne = { ...last, after: session.view };
  }

  /** @param {string} label */
  #pile(label) {
    return pilesOf(this.#session.view.position).find(({ symbol }) => symbol === label);
  }

  /**
   * @param {string} label
   * @param {AbortSignal} signal
   */
  async #touch(label, signal) {
    this.cancel();
    const [session, { source }] = [this.#session, this.#hand];
    const [{ game, legalMoves }, problems, pile] = [session.view, session.problems.all, this.#pile(label)];
    this.#lastMove = undefined;
    if (!pile) {
      this.#hand.release();
      return session.problems.add(`This game has no pile “${label}”.`);
    }
    await this.#hand.touch(pile.id, undefined, signal);
    if (!source) return;
    const counts = /** @type {{ source: string, destination: string, count: number }[]} */ (legalMoves)
      .filter((move) => move.source === source && move.destination === pile.id)
      .map(({ count }) => String(count));
    this.#lastMove = { text: `${symbolOf(source)}-${label}`, counts, game, problems, after: session.view };
  }
}
