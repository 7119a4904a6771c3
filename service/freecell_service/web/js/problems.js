// @ts-check
// Why something that the player did had no effect. A problem outlasts its position, since the player may be moves ahead.

const READING_MS = 3_000;
const MOST_SHOWN = 5;

/** @typedef {{ text: string, time: number }} Problem */

export class Problems extends EventTarget {
  /** @type {readonly Problem[]} The newest is first. */
  all = [];

  /** @param {string} text */
  add(text) {
    const others = this.all.filter((problem) => problem.text !== text);
    this.#set([{ text, time: performance.now() }, ...others].slice(0, MOST_SHOWN));
  }

  /** Removes those that have been on show for long enough to be read. */
  removeRead() {
    this.#set(this.all.filter(({ time }) => performance.now() - time < READING_MS));
  }

  /** @param {readonly Problem[]} kept */
  removeAll(kept = []) {
    this.#set(this.all.filter((problem) => kept.includes(problem)));
  }

  /** @param {Problem[]} problems */
  #set(problems) {
    this.all = problems;
    this.dispatchEvent(new Event("change"));
  }
}
