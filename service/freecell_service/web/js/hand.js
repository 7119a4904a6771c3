// What the player has picked up. Taps, drags and keys all make their moves through it.

import { FOUNDATION, pileIn } from "./piles.js";

export class Hand extends EventTarget {
  source; // a pile's id, or undefined if the hand is empty

  #card; // the deepest card held; undefined leaves it to the server how many cards the move takes
  #session;
  #play;

  constructor(session, play) {
    super();
    this.#session = session;
    this.#play = play;
  }

  get cards() {
    const cards = this.#pileCards;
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
    this.take(undefined, undefined);
  }

  /** Holds more of the column's cards, or fewer. */
  reach(more) {
    const cards = this.#pileCards;
    const count = Math.max(1, Math.min(this.cards.length + more, cards.length));
    if (this.source !== FOUNDATION) this.take(this.source, cards.at(-count));
  }

  /** The first touch picks up, and the second puts down. Touching the same card twice sends it home, if it can go. */
  touch(pile, card) {
    if (!this.source || (pile === this.source && card !== this.#card)) return this.take(pile, card);
    if (pile !== this.source) return this.putOn(pile);
    return this.choices.some(({ move }) => move.destination === FOUNDATION)
      ? this.putOn(FOUNDATION)
      : this.release();
  }

  putOn(destination) {
    const move = { source: this.source, destination, card: this.#card };
    this.release();
    return this.#play(move);
  }

  get #pileCards() {
    const { position } = this.#session.view;
    return (position && pileIn(position, this.source)?.cards) ?? [];
  }
}
