// Steps through the rest of the line by itself.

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

  async start(pause = PAUSE_MS) {
    const run = Symbol();
    this.#set(run);
    try {
      while (this.#run === run && this.#hasNext()) {
        await this.#session.step((at) => at + 1);
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    } finally {
      if (this.#run === run) this.stop();
    }
  }

  stop() {
    this.#set(null);
  }

  #hasNext() {
    const { game } = this.#session.view;
    return game?.at < game?.line.length;
  }

  #set(run) {
    this.#run = run;
    this.dispatchEvent(new Event("change"));
  }
}
