// Steps through the rest of the line by itself. Each step is an action like the player's own.

import { movesOf, steppedTo } from "./game.js";

const PAUSE_MS = 450;

export class Replay extends EventTarget {
  #session;
  #run = null;

  constructor(session) {
    super();
    this.#session = session;
  }

  get isRunning() {
    return this.#run !== null;
  }

  /** Returns at once, so that the queue is free for the steps. */
  start(pause = PAUSE_MS) {
    const run = Symbol();
    this.#set(run);
    this.#play(run, pause)
      .catch(this.#session.report)
      .finally(() => this.#run === run && this.stop());
  }

  stop() {
    if (this.isRunning) this.#set(null);
  }

  async #play(run, pause) {
    const step = async ({ game }, signal) => {
      if (this.#run !== run) return false;
      await this.#session.goTo(steppedTo(game, game.at + 1), signal);
      return game.at + 1 < movesOf(game).length;
    };
    while (await this.#session.act(step)) await new Promise((resolve) => setTimeout(resolve, pause));
  }

  #set(run) {
    this.#run = run;
    this.dispatchEvent(new Event("change"));
  }
}
