// @ts-check
// Runs actions one at a time, in the order in which they came.

/** @typedef {(signal: AbortSignal) => unknown} Action */

export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #waiting = new AbortController();

  /**
   * Runs the action once those before it have ended, and settles as it does.
   * @param {Action} action
   */
  add(action) {
    const { signal } = this.#waiting;
    const done = this.#last.then(() => {
      signal.throwIfAborted();
      return action(signal);
    });
    this.#last = done.catch(() => {});
    return done;
  }

  /** Withdraws every action that is running or waiting. */
  clear() {
    this.#waiting.abort();
    this.#waiting = new AbortController();
  }
}
