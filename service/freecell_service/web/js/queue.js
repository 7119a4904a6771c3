// @ts-check
// Runs actions one at a time, in the order in which they came.

/** @typedef {(signal: AbortSignal) => unknown} Action */

export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #waiting = new AbortController();
  /** The start of the game that an action added now is meant for. */
  #start = { isPending: false, hasFailed: false };
  #onLeftOut;

  /** @param {() => void} onLeftOut runs in the place of each action whose game failed to start */
  constructor(onLeftOut) {
    this.#onLeftOut = onLeftOut;
  }

  get isStarting() {
    return this.#start.isPending;
  }

  /**
   * Runs the action once those before it have ended, and settles as it does.
   * @param {Action} action
   */
  add(action) {
    const [{ signal }, start] = [this.#waiting, this.#start];
    const done = this.#last.then(() => {
      signal.throwIfAborted();
      return start.hasFailed ? this.#onLeftOut() : action(signal);
    });
    this.#last = done.catch(() => {});
    return done;
  }

  /**
   * Adds an action that starts another game. If it fails, those that wait behind it must not be done to the old one.
   * @param {Action} open
   */
  addStart(open) {
    const start = { isPending: true, hasFailed: false };
    this.#start = start;
    return this.add(async (signal) => {
      try {
        await open(signal);
      } catch (error) {
        start.hasFailed = true;
        throw error;
      } finally {
        if (this.#start === start) this.#start = { isPending: false, hasFailed: false };
      }
    });
  }

  /** Withdraws every action that is running or waiting. */
  clear() {
    this.#waiting.abort();
    this.#waiting = new AbortController();
  }
}
