// Draws a position: the piles, which are buttons, the cards on them, and the marks over both.

import { drawCard, drawSlot } from "./cards.js";
import { byId, html, svg } from "./dom.js";
import { wantedBy } from "./goals.js";
import { Layout } from "./layout.js";
import { RANKS, SUITS } from "./piles.js";
import { cardInWords, toneOf } from "./words.js";

const FLIGHT_MS = 250;

export class Table {
  element = byId("table");
  layout;

  // A card keeps its element for good, so CSS can slide it from one position to the next.
  #cards = new Map(
    [...SUITS].flatMap((suit) => [...RANKS].map((rank) => [rank + suit, drawCard(rank + suit)])),
  );
  #position;

  constructor(onResize) {
    new ResizeObserver(() => {
      this.#position = undefined;
      onResize();
    }).observe(this.element);
  }

  /** A card's element, and those of the cards that lie on it. */
  elementsLiftedWith(element) {
    const { kind, cards } = this.layout.piles.find(({ id }) => id === element.dataset.pile);
    if (kind !== "column") return [element];
    return cards.slice(cards.indexOf(element.dataset.card)).map((card) => this.#cards.get(card));
  }

  draw({ position, rules }, hand, arrows) {
    for (const layer of this.element.children) layer.toggleAttribute("hidden", !position);
    if (!position) return;
    if (position !== this.#position) this.#layOut(position);

    const { cards, source, choices } = hand;
    for (const [card, { classList }] of this.#cards) {
      classList.toggle("held", cards.includes(card));
      classList.toggle("wanted", wantedBy(rules.goal).includes(card));
    }
    for (const button of this.element.querySelectorAll(".pile"))
      button.ariaPressed = button.dataset.pile === source;
    byId("targets").replaceChildren(...choices.map((choice) => this.#target(choice)));
    byId("arrows").replaceChildren(...arrows.map((arrow) => this.#arrow(arrow)));
  }

  #layOut(position) {
    this.#position = position;
    this.layout = new Layout(position, this.element.getBoundingClientRect());
    this.element.classList.toggle("compact", this.layout.isCompact);
    const focused = document.activeElement.dataset.pile;
    byId("piles").replaceChildren(...this.layout.piles.flatMap((pile) => this.#pile(pile)));
    if (focused) this.element.querySelector(`.pile[data-pile="${focused}"]`)?.focus({ preventScroll: true });
    for (const pile of this.layout.piles) {
      for (const card of pile.cards) this.#placeCard(pile, card);
    }
  }

  #pile(pile) {
    const isHome = pile.kind === "home";
    const shown = isHome ? this.#position.foundations.filter(Boolean) : pile.cards;
    const label = `${pile.name}: ${shown.map(cardInWords).join(", ") || "empty"}`;
    const button = html("button", {
      class: "pile",
      "data-pile": pile.id,
      "data-symbol": pile.symbol,
      "aria-label": label,
    });
    const slots = (isHome ? [...SUITS] : [undefined]).map((suit) =>
      place(drawSlot(suit), this.layout.slot(pile, suit)),
    );
    return [...slots, place(button, this.layout.area(pile))];
  }

  #placeCard(pile, card) {
    const element = this.#cards.get(card);
    const { depth, ...box } = this.layout.card(pile, card);
    place(element, box).style.setProperty("--depth", depth);
    if (!element.isConnected) byId("cards").append(element);
    else if (element.dataset.pile !== pile.id)
      element.animate({ zIndex: [100 + depth, 100 + depth] }, FLIGHT_MS);
    element.dataset.pile = pile.id;
  }

  #target({ move, verdict }) {
    const target = html("div", {
      class: "target",
      "data-tone": toneOf(verdict),
      "data-pile": move.destination,
    });
    return place(target, this.layout.landing(move));
  }

  #arrow({ move, tone }) {
    const [from, to] = [this.layout.origin(move), this.layout.landing(move)];
    const [x, y] = [from.x + from.width / 2, from.y + (move.count > 1 ? from.width / 6 : from.height / 2)];
    const [dx, dy] = [to.x + to.width / 2 - x, to.y + to.height / 2 - y];
    const [tip, shaft] = [Math.hypot(dx, dy), Math.max(3, this.layout.cardWidth / 18)];
    const neck = tip - 4.5 * shaft;
    const half = [
      [0, shaft / 2],
      [neck, shaft],
      [neck, 2.8 * shaft],
    ];
    const points = [...half, [tip, 0], ...half.map(([along, across]) => [along, -across]).reverse()];
    const transform = `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    return svg("polygon", { points: points.join(" "), transform, "data-tone": tone });
  }
}

function place(element, box) {
  for (const [name, pixels] of Object.entries(box))
    element.style.setProperty(`--${name}`, `${Math.round(pixels)}px`);
  return element;
}
