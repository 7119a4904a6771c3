// A game as a URL's fragment, such as "#deal=617&variant=bakers_game&moves=1a+2b&at=1".

import { FREECELL, readDealNumber } from "./game.js";
import { Refusal } from "./server.js";

const MAX_LENGTH = 250_000; // Room for the largest board and the most moves that the server takes.
const FIRST_DEAL = "#deal=617";
const FORMS = new Map([
  ["deal", /^/],
  ["board", /^/],
  ["variant", /^[a-z_]{1,40}$/],
  ["columns", /^\d{1,2}$/],
  ["cells", /^\d{1,2}$/],
  ["autoplay", /^on$/],
  ["moves", /^[\w ,]*$/],
  ["at", /^\d{1,5}$/],
]);

export function toLink({ deal, board, rules, line, at }) {
  const fields = {
    deal,
    board,
    variant: rules.variant === FREECELL ? undefined : rules.variant.replace("VARIANT_", "").toLowerCase(),
    columns: rules.columns,
    cells: rules.cells,
    autoplay: rules.autoPlay ? "on" : undefined,
    moves: line.join(" ") || undefined,
    at: at < line.length ? at : undefined,
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined))}`;
}

export function fromLink(fragment) {
  const {
    deal,
    board,
    variant = "freecell",
    columns,
    cells,
    autoplay,
    moves = "",
    at,
  } = readFields(fragment);
  if ((deal === undefined) === (board === undefined)) throw new Refusal("it needs either a deal or a board");
  const line = moves.toLowerCase().match(/\w+/g) ?? [];
  return {
    ...(board === undefined ? { deal: readDealNumber(deal) } : { board }),
    rules: {
      variant: `VARIANT_${variant.toUpperCase()}`,
      columns: columns && Number(columns),
      cells: cells && Number(cells),
      autoPlay: Boolean(autoplay),
    },
    line,
    at: Math.min(at ?? Infinity, line.length),
  };
}

/** Refuses what it does not know: a misspelt rule must never get the standard game's verdict. */
function readFields(fragment) {
  if (fragment.length > MAX_LENGTH)
    throw new Refusal(`it is over ${MAX_LENGTH.toLocaleString("en")} characters`);
  const fields = {};
  for (const [name, value] of new URLSearchParams((fragment || FIRST_DEAL).slice(1))) {
    if (!FORMS.has(name)) throw new Refusal(`“${name.slice(0, 20)}” is not a part of a game`);
    if (name in fields) throw new Refusal(`“${name}” is given twice`);
    if (!FORMS.get(name).test(value)) throw new Refusal(`“${name}” cannot be “${value.slice(0, 20)}”`);
    fields[name] = value;
  }
  return fields;
}
