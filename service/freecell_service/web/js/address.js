// Keeps the address bar and the board showing the same game. The entry in the browser's history also holds the game's
// reviews, so they survive a reload and Back.

import { fromLink, toLink } from "./link.js";
import { Refusal } from "./refusal.js";
import { sentence } from "./words.js";

export class Address {
  #session;
  #isReading = false;

  constructor(session) {
    this.#session = session;
    session.addEventListener("arrive", () => this.#write(session.view));
  }

  /** Opens the game in the address bar. If it has none, the table is cleared, lest the last game be taken for it. */
  async read(fragment, state, signal) {
    this.#isReading = true;
    try {
      const game = fromLink(fragment);
      const lines = game.lines.map((line, index) => ({ ...line, ...state?.findings?.[index] }));
      await this.#session.open({ ...game, lines }, signal);
    } catch (error) {
      if (error instanceof Refusal) {
        this.#session.close({ text: sentence(`this link cannot be opened: ${error.message}`), tone: "bad" });
      } else if (error.name === "AbortError" && fragment === location.hash) {
        this.#session.close({ text: "Stopped. Reload the page to open this link.", tone: "plain" });
      } else throw error;
    } finally {
      this.#isReading = false;
    }
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(location.href);
      this.#session.view.tell("Copied a link to this position.");
    } catch {
      this.#session.view.tell("The browser refused: copy the link from its address bar.", "unsure");
    }
  }

  /** Another game or line is a step in the browser's history, so Back returns to the last one. A move is not. */
  #write({ game, isOpening }) {
    if (!game) return;
    const link = toLink(game);
    const isStep = isOpening && !this.#isReading && link !== location.hash;
    const findings = game.lines.map(({ marks, review }) => ({ marks, review }));
    history[isStep ? "pushState" : "replaceState"]({ findings }, "", link);
  }
}
