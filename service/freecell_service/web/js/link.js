// A game as a URL's fragment, such as "#deal=617&variant=bakers_game&moves=1a+2b&at=1".

import { newGame, steppedTo } from "./game.js";
import { RULES, rulesFrom, wordIn } from "./rules.js";
import { Refusal } from "./server.js";

const MAX_LENGTH = 250_000; // Room for the largest board and the most moves that the server takes.
const FIRST_DEAL = "#deal=617";
const FORMS = new Map([
  ["deal", /./],
  ["board", /^/],
  ...RULES.map(({ word, options }) => [
    word,
    options ? new RegExp(`^(${options.map((option) => option.word).join("|")})$`) : /^\d{1,2}$/,
  ]),
  ["moves", /^[\w ,:]*$/],
  ["at", /^\d{1,5}$/],
]);

export function toLink({ deal, board, rules, line, at }) {
  const fields = {
    deal,
    board,
    ...Object.fromEntries(RULES.map((rule) => [rule.word, wordIn(rule, rules) || undefined])),
    moves: line.join(" ") || undefined,
    at: at < line.length ? at : undefined,
  };
  if (deal && fields.variant === "freecell") fields.variant = undefined;
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined))}`;
}

export function fromLink(fragment) {
  const fields = readFields(fragment);
  const { deal, board, moves = "", at } = fields;
  if ((deal === undefined) === (board === undefined)) throw new Refusal("it needs either a deal or a board");
  const written = moves.toLowerCase().replace(/:\w+/g, (card) => card.toUpperCase());
  const rules = rulesFrom((rule) => fields[rule.word]);
  return steppedTo(newGame({ deal, board }, rules, written.match(/[\w:]+/g) ?? []), at ?? Infinity);
}

/** Refuses what it does not know: a misspelt rule must never get the standard game's verdict. */
function readFields(fragment) {
  if (fragment.length > MAX_LENGTH)
    throw new Refusal(`it is over ${MAX_LENGTH.toLocaleString("en")} characters`);
  const fields = {};
  for (const [name, value] of new URLSearchParams((fragment || FIRST_DEAL).slice(1))) {
    if (!FORMS.has(name)) throw new Refusal(`“${name.slice(0, 20)}” is not a part of a game`);
    if (name in fields) throw new Refusal(`“${name}” is given twice`);
    if (!FORMS.get(name).test(value))
      throw new Refusal(`“${name}” cannot be “${value.slice(0, 20)}”${choicesFor(name)}`);
    fields[name] = value;
  }
  return fields;
}

function choicesFor(name) {
  const options = RULES.find(({ word }) => word === name)?.options;
  return options ? `: choose from ${options.map(({ word }) => word).join(", ")}` : "";
}
