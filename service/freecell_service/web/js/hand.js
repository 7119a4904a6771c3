// What the player has picked up. Taps, drags and keys all make their moves through it, each as an action in its turn.

import { FOUNDATION, pileIn } from "./piles.js";

export class Hand extends EventTarget {
  source; // a pile's id, or undefined if the hand is empty

  #card; // the deepest card held; undefined leaves it to the server which cards the move takes
  #session;

  constructor(session) {
    super();
    this.#session = session;
  }

  get cards() {
    const cards = this.#cardsIn(this.source);
    if (this.source === FOUNDATION) return cards.filter((card) => card === this.#card);
    return cards.slice(cards.indexOf(this.#card)); // Without a card, that is the last one.
  }

  /** The legal moves of what is held, each with its verdict: one for each destination. */
  get choices() {
    const fitting = this.#session.view.choices
      .filter(({ move }) => move.source === this.source && (!this.#card || move.card === this.#card))
      .sort((a, b) => b.move.count - a.move.count);
    return [...new Map(fitting.map((choice) => [choice.move.destination, choice])).values()];
  }

  take(source, card) {
    this.source = source;
    this.#card = card;
    this.dispatchEvent(new Event("change"));
  }

  release() {
    if (this.source) this.take(undefined, undefined);
  }

  /** Holds more of the column's cards, or fewer. At the foundations, it holds the next one's card. */
  reach(more) {
    if (this.source === FOUNDATION) {
      const tops = this.#session.view.position.foundations.filter(Boolean);
      this.take(FOUNDATION, tops.at((tops.indexOf(this.#card) + more) % tops.length));
    } else if (this.source) {
      const cards = this.#cardsIn(this.source);
      this.take(this.source, cards.at(-Math.max(1, Math.min(this.cards.length + more, cards.length))));
    }
  }

  /** A tap on a pile, and perhaps on a card. The card may have left since it was drawn there. */
  tap(pile, card, signal) {
    const cards = this.#cardsIn(pile);
    if (!pile || !(this.source || cards.length)) return this.release();
    // A column's last card stands for the column, so that a run can be moved without aiming at its head.
    const isAimedAt = cards.includes(card) && (pile === FOUNDATION || card !== cards.at(-1));
    return this.touch(pile, isAimedAt ? card : undefined, signal);
  }

  /** The first touch picks up, and the second puts down. Touching the same card twice sends it home. */
  async touch(pile, card, signal) {
    if (!this.source || (pile === this.source && card !== this.#card)) return this.take(pile, card);
    const move = {
      source: this.source,
      destination: pile === this.source ? FOUNDATION : pile,
      card: this.#card,
    };
    this.release();
    if (move.source !== move.destination) await this.#session.play(move, signal);
  }

  #cardsIn(pile) {
    const { position } = this.#session.view;
    return (position && pileIn(position, pile)?.cards) ?? [];
  }
}
