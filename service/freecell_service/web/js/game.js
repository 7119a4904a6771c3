// A game is a plain value that is never changed:
//
//   deal or board   its start: a number as a string, or a board's text
//   rules           { variant, columns, cells, autoPlay }; a count left undefined is the variant's own
//   line            its moves in the server's notation, with those that were undone
//   at              how many of them are played
//   losingMove      the index of the move that lost, once it is known

import { Refusal } from "./server.js";

export const FREECELL = "VARIANT_FREECELL";

export const newGame = (start, rules) => ({ ...start, rules, line: [], at: 0 });

export const steppedTo = (game, at) => ({ ...game, at: Math.max(0, Math.min(at, game.line.length)) });

/** The game with other moves from where it stands. */
export function continued(game, moves) {
  const losingMove = game.losingMove < game.at ? game.losingMove : undefined;
  return { ...game, line: [...game.line.slice(0, game.at), ...moves], losingMove };
}

/** Playing the line's own next move keeps the rest of it. */
export const played = (game, move) =>
  steppedTo(game.line[game.at] === move ? game : continued(game, [move]), game.at + 1);

export const isStandard = ({ variant, columns, cells }) =>
  variant === FREECELL && (columns ?? 8) === 8 && (cells ?? 4) === 4;

/** Reads "617", "#617" or "11,982". Which numbers are deals is for the server to say. */
export function readDealNumber(text) {
  const digits = /^#?\s*(-?\d{1,18}|\d{1,3}(?:[,_\s]\d{3}){1,5})$/.exec(text.normalize("NFKC").trim())?.[1];
  if (!digits) throw new Refusal("a deal number is a whole number, such as 617");
  return String(BigInt(digits.replace(/[,_\s]/g, "")));
}

export const rulesMessage = ({ variant, columns, cells, autoPlay }) => ({
  variant,
  columns,
  freeCells: cells,
  autoPlay: autoPlay ? "AUTO_PLAY_MICROSOFT" : "AUTO_PLAY_NONE",
});

export const gameMessage = ({ deal, board, rules, line, at }) => ({
  dealNumber: deal,
  boardText: board,
  rules: rulesMessage(rules),
  movesText: line.slice(0, at).join(" "),
});
