// A game is a plain value that is never changed:
//
//   deal or board   its start: a number as a string, or a board's text
//   rules           see rules.js
//   line            its moves in the server's notation, with those that were undone
//   at              how many of them are played
//   marks           the moves of the line that are known to have done harm, by their index: see review.js
//   lengths         if the line is reviewed, the moves to win from each of its positions

export const newGame = (start, rules, line = []) => ({ ...start, rules, line, at: 0, marks: new Map() });

export const steppedTo = (game, at) => ({ ...game, at: Math.max(0, Math.min(at, game.line.length)) });

/** The game with other moves from where it stands. */
export function continued(game, moves) {
  const marks = new Map([...game.marks].filter(([index]) => index < game.at));
  const lengths = game.lengths?.slice(0, game.at + 1);
  return { ...game, line: [...game.line.slice(0, game.at), ...moves], marks, lengths };
}

/** Playing the line's own next move keeps the rest of it. */
export const played = (game, move) =>
  steppedTo(game.line[game.at] === move ? game : continued(game, [move]), game.at + 1);

export const gameMessage = ({ deal, board, rules, line, at }) => ({
  longDealNumber: deal,
  boardText: board,
  rules,
  movesText: line.slice(0, at).join(" "),
});

export const numberOf = (deal) => deal.longNumber || deal.number;
