// A position as a list of piles, under the names that moves use.

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const FOUNDATION = "PILE_FOUNDATION";

const CELL_SYMBOLS = "abcdefgklm";

/** Each is { id, kind, index, symbol, name, cards }, with its buried card first. The foundations are one pile. */
export function pilesOf({ cells, foundations, columns }) {
  return [
    ...cells.map((card, index) => pile("cell", index, CELL_SYMBOLS[index], card ? [card] : [])),
    { id: FOUNDATION, kind: "home", symbol: "h", name: "foundations", cards: foundations.flatMap(cardsUpTo) },
    ...columns.map(({ cards }, index) => pile("column", index, String(index + 1), cards)),
  ];
}

export const pileIn = (position, id) => pilesOf(position).find((pile) => pile.id === id);

export const symbolOf = (id) => (id === FOUNDATION ? "h" : id.split("_").at(-1).toLowerCase());

function pile(kind, index, symbol, cards) {
  return {
    id: `PILE_${kind}_${symbol}`.toUpperCase(),
    kind,
    index,
    symbol,
    name: `${kind} ${symbol}`,
    cards,
  };
}

export function cardsUpTo(top) {
  const [rank, suit] = top;
  return [...RANKS.slice(0, RANKS.indexOf(rank) + 1)].map((lower) => lower + suit);
}
