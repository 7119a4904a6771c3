// Where everything lies on a table of a given size. A box is { x, y, width, height }, in pixels.

import { pilesOf, RANKS, SUITS } from "./piles.js";

const CARD_ASPECT = 1.4;
const CARD_SHARE = 0.9; // of the distance from one column to the next
const FEWEST_ACROSS = 8;
const TABLE_HEIGHT = 6.5; // the least, in those distances
const MARGINS = 0.15; // both sides together, in the same
const TOP_GAP = 0.4; // between the cells and the foundations; with eight piles there, only if there is room
const LABEL_HEIGHT = 24;
const FOOT_HEIGHT = 8;
const COMPACT_WIDTH = 62;
const FAN = { full: 0.35, compact: 0.48 }; // how much of a covered card shows, in card widths
const LEAST_FAN = 20; // in pixels, so that a finger can choose among narrow cards

export class Layout {
  piles;
  cardWidth;
  isCompact;

  #size;
  #pitch;
  #topScale;
  #topWidth;
  #position;

  constructor(position, size) {
    this.#size = size;
    this.#position = position;
    const across = Math.max(position.columns.length, FEWEST_ACROSS);
    this.#pitch = Math.min(size.width / (across + MARGINS), size.height / TABLE_HEIGHT);
    const topSlots = position.cells.length + SUITS.length;
    const spread = Math.min(size.width / this.#pitch - MARGINS, topSlots + TOP_GAP);
    this.#topScale = Math.min(1, spread / (topSlots + (topSlots > across ? TOP_GAP : 0))); // With many cells, the top row's cards are smaller.
    this.#topWidth = Math.max(spread, across) * this.#pitch;
    this.cardWidth = this.#pitch * CARD_SHARE;
    this.isCompact = this.cardWidth < COMPACT_WIDTH;
    this.piles = pilesOf(position);
  }

  /** The place of a pile's first card. The foundations have one for each suit. */
  slot({ kind, index }, suit) {
    const [middle, pitch] = [this.#size.width / 2, this.#pitch * (kind === "column" ? 1 : this.#topScale)];
    const left = {
      cell: middle - this.#topWidth / 2 + index * pitch,
      home: middle + this.#topWidth / 2 - (SUITS.length - SUITS.indexOf(suit)) * pitch,
      column: middle + (index - this.#position.columns.length / 2) * pitch,
    }[kind];
    const width = pitch * CARD_SHARE;
    const y =
      kind === "column" ? 2 * LABEL_HEIGHT + this.cardWidth * this.#topScale * CARD_ASPECT : LABEL_HEIGHT;
    return { x: left + (pitch - width) / 2, y, width, height: width * CARD_ASPECT };
  }

  /** All of the table that counts as this pile. */
  area(pile) {
    const [first, last] = [this.slot(pile, SUITS[0]), this.slot(pile, SUITS.at(-1))];
    const height = pile.kind === "column" ? this.#size.height - first.y - FOOT_HEIGHT : first.height;
    return { ...first, width: last.x + last.width - first.x, height };
  }

  /** A card's box, and its depth: how many cards are under it. A long column closes up to fit. */
  card(pile, card) {
    const slot = this.slot(pile, card[1]);
    if (pile.kind === "home") return { ...slot, depth: RANKS.indexOf(card[0]) };
    const room = this.area(pile).height - slot.height;
    const fan = Math.min(
      Math.max(slot.width * FAN[this.isCompact ? "compact" : "full"], LEAST_FAN),
      room / (pile.cards.length - 1 || 1),
    );
    const depth = pile.cards.indexOf(card);
    return { ...slot, y: slot.y + depth * fan, depth };
  }

  /** The box that a move's card leaves. */
  origin({ source, card }) {
    return this.card(this.#pile(source), card);
  }

  /** The box of the card or slot that it lands on. */
  landing({ destination, card }) {
    const pile = this.#pile(destination);
    return pile.kind === "column" && pile.cards.length
      ? this.card(pile, pile.cards.at(-1))
      : this.slot(pile, card[1]);
  }

  /** The pile at or near a point, if there is one. */
  pileAt(x, y) {
    const distance = (pile) => {
      const box = this.area(pile);
      return Math.hypot(outside(x, box.x, box.width), outside(y, box.y, box.height));
    };
    const [nearest] = this.piles.toSorted((a, b) => distance(a) - distance(b));
    return distance(nearest) < this.cardWidth / 2 ? nearest : undefined;
  }

  #pile(id) {
    return this.piles.find((pile) => pile.id === id);
  }
}

const outside = (value, start, length) => Math.max(start - value, 0, value - start - length);
