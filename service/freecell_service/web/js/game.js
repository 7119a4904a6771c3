// A game is a plain value that is never changed:
//
//   deal or board   its start: a number as a string, or a board's text
//   rules           those that the player chose: see rules.js
//   lines           the main line, and then the side lines, oldest first
//   on              the index of the line on show
//   at              how many of that line's moves are played
//
// A line has:
//
//   moves           all of them from the game's start, in the server's notation
//   marks           those that are known to have done harm, by their index: see review.js
//   review          what else a review found, if there was one

import { rulesMessage } from "./rules.js";

export const MOST_SIDE_LINES = 30;

export const newLine = (moves) => ({ moves, marks: new Map() });

export const newGame = (start, rules, lines = [newLine([])]) => ({ ...start, rules, lines, on: 0, at: 0 });

export const lineOf = (game) => game.lines[game.on];

export const movesOf = (game) => lineOf(game).moves;

export const playedIn = (game) => movesOf(game).slice(0, game.at);

export const steppedTo = (game, at, on = game.on) => ({
  ...game,
  on,
  at: Math.max(0, Math.min(at, game.lines[on].moves.length)),
});

export const withLine = (game, changes) => ({
  ...game,
  lines: game.lines.with(game.on, { ...lineOf(game), ...changes }),
});

/** How many first moves two lists share. */
export function forkOf(moves, others) {
  const fork = moves.findIndex((move, index) => move !== others[index]);
  return fork < 0 ? moves.length : fork;
}

/** The index of a line that starts with the moves, or -1. The line on show is tried first. */
export const lineWith = (game, moves) => findLine(game, (line) => forkOf(moves, line) === moves.length);

/** The game with these moves to come. They follow a line, lengthen one, or else become a side line. */
export function continued(game, more) {
  const moves = [...playedIn(game), ...more];
  const followed = lineWith(game, moves);
  if (followed >= 0) return { ...game, on: followed };
  const lengthened = findLine(game, (line) => forkOf(line, moves) === line.length);
  if (lengthened >= 0) return withLine({ ...game, on: lengthened }, { moves });
  const [main, ...sides] = [...game.lines, newLine(moves)];
  const lines = [main, ...sides.slice(-MOST_SIDE_LINES)];
  return { ...game, lines, on: lines.length - 1 };
}

export const played = (game, move) => steppedTo(continued(game, [move]), game.at + 1);

/** Undoing a side line's first move returns to the line that it left. */
export function undone(game) {
  const at = game.at - 1;
  const forks = game.lines.slice(0, game.on).map(({ moves }) => forkOf(moves, movesOf(game)));
  return steppedTo(game, at, Math.max(...forks) === at ? forks.indexOf(at) : game.on);
}

/** The main line, no further on than where the line on show left it. */
export const onMainLine = (game) => steppedTo(game, forkOf(playedIn(game), game.lines[0].moves), 0);

export const promoted = (game) => ({
  ...game,
  lines: [lineOf(game), ...game.lines.toSpliced(game.on, 1)],
  on: 0,
});

export const gameMessage = (game) => ({
  longDealNumber: game.deal,
  boardText: game.board,
  rules: rulesMessage(game.rules),
  movesText: playedIn(game).join(" "),
});

export const numberOf = (deal) => deal.longNumber || deal.number;

function findLine({ lines, on }, fits) {
  return fits(lines[on].moves) ? on : lines.findIndex(({ moves }) => fits(moves));
}
