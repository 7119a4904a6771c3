// A game as a URL's fragment, such as "#deal=617&variant=bakers_game&moves=1a+2b&side=2.3b&at=1".

import { forkOf, MOST_SIDE_LINES, movesOf, newGame, newLine, steppedTo } from "./game.js";
import { Refusal } from "./refusal.js";
import { RULES, rulesFrom, wordIn } from "./rules.js";

const MAX_LENGTH = 250_000; // Room for the largest board and the most moves that the server takes.
const FIRST_DEAL = "#deal=617";
const FORMS = new Map([
  ["deal", /./],
  ["board", /^/],
  ...RULES.map(({ word, options, form }) => [
    word,
    form ?? new RegExp(`^(${options.map((option) => option.word).join("|")})$`),
  ]),
  ["moves", /^[\w ,:-]*$/],
  ["side", /^[1-9]\d{0,4}\.[ ,]*\w[\w ,:-]*$/],
  ["line", /^\d{1,2}$/],
  ["at", /^\d{1,5}$/],
]);

export function toLink(game) {
  const { deal, board, rules, lines, on, at } = game;
  const [main, ...sides] = lines.map(({ moves }) => moves);
  const fields = [
    ["deal", deal],
    ["board", board],
    ...RULES.map((rule) => [rule.word, wordIn(rule, rules) || undefined]),
    ["moves", main.join(" ") || undefined],
    ...sides.map((moves) => ["side", writeSide(moves, main)]),
    ["line", on || undefined],
    ["at", at < movesOf(game).length ? at : undefined],
  ];
  const isUsual = (name, value) => deal && name === "variant" && value === "freecell";
  return `#${new URLSearchParams(fields.filter(([name, value]) => value !== undefined && !isUsual(name, value)))}`;
}

export function fromLink(fragment) {
  const fields = readFields(fragment);
  const { deal, board, moves = "", line = 0, at = Infinity } = Object.fromEntries(fields);
  if ((deal === undefined) === (board === undefined)) throw new Refusal("it needs either a deal or a board");
  const [main, sides] = [readMoves(moves), fields.getAll("side")];
  if (sides.length > MOST_SIDE_LINES) throw new Refusal(`it has over ${MOST_SIDE_LINES} side lines`);
  if (line > sides.length) throw new Refusal(`it has no side line ${line}`);
  const lines = [main, ...sides.map((side) => readSide(side, main))].map(newLine);
  const rules = rulesFrom((rule) => fields.get(rule.word));
  return steppedTo(newGame({ deal, board }, rules, lines), at, Number(line));
}

const readMoves = (text) =>
  text
    .toLowerCase()
    .replace(/:\w+/g, (card) => card.toUpperCase())
    .match(/[\w:-]+/g) ?? [];

/** The number of its first move that is not the main line's, a full stop, and its moves from there on. */
function writeSide(moves, main) {
  const fork = Math.min(forkOf(moves, main), moves.length - 1);
  return `${fork + 1}.${moves.slice(fork).join(" ")}`;
}

function readSide(text, main) {
  const [number, moves] = text.split(".");
  if (number - 1 > main.length)
    throw new Refusal(`a side line starts at move ${number}, after the game’s end`);
  return [...main.slice(0, number - 1), ...readMoves(moves)];
}

/** Refuses what it does not know: a misspelt rule must never get the standard game's verdict. */
function readFields(fragment) {
  if (fragment.length > MAX_LENGTH)
    throw new Refusal(`it is over ${MAX_LENGTH.toLocaleString("en")} characters`);
  const fields = new URLSearchParams();
  for (const [name, value] of new URLSearchParams((fragment || FIRST_DEAL).slice(1))) {
    if (!FORMS.has(name)) throw new Refusal(`“${name.slice(0, 20)}” is not a part of a game`);
    if (name !== "side" && fields.has(name)) throw new Refusal(`“${name}” is given twice`);
    if (!FORMS.get(name).test(value))
      throw new Refusal(`“${name}” cannot be “${value.slice(0, 20)}”${choicesFor(name)}`);
    fields.append(name, value);
  }
  return fields;
}

function choicesFor(name) {
  const options = RULES.find(({ word }) => word === name)?.options;
  return options ? `: choose from ${options.map(({ word }) => word).join(", ")}` : "";
}
