// Keeps the address bar and the board showing the same game.

import { fromLink, toLink } from "./link.js";
import { Refusal } from "./server.js";
import { sentence } from "./words.js";

export class Address {
  #session;
  #isReading = false;

  constructor(session) {
    this.#session = session;
    session.addEventListener("arrive", () => this.#write(session.view));
  }

  /** Opens the game in the address bar. If it has none, the table is cleared, lest the last game be taken for it. */
  async read(fragment, signal) {
    this.#isReading = true;
    try {
      await this.#session.open(fromLink(fragment), signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#session.close({
        text: sentence(`this link cannot be opened: ${error.message}`),
        tone: "bad",
      });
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

  /** Another game or line is a step in the browser's history, so Back returns to what it replaced. A move is not. */
  #write({ game, isOpening }) {
    const link = game && toLink(game);
    if (!link || link === location.hash) return;
    history[isOpening && !this.#isReading ? "pushState" : "replaceState"](null, "", link);
  }
}
