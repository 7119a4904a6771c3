// The questions that take a search, and what their answers do to the board.

import { fileNameOf, howToCheck } from "./certificate.js";
import { download } from "./dom.js";
import { SOLVABLE, UNKNOWN, UNSOLVABLE } from "./facts.js";
import { continued, gameMessage, lineOf, movesOf, steppedTo, withLine } from "./game.js";
import { isCutShort, isReviewed, reviewed } from "./review.js";
import { counted, whyUndecided } from "./words.js";

const SHORTEST_BUDGET = { timeLimit: "5s" };
const SHORT = { solutionKind: "SOLUTION_KIND_SHORT" };

/** The quickest answer comes first: the position's verdict, then those of its moves, and then their distances. */
export async function judge({ view }, budget, signal) {
  const { facts } = view;
  const search = async (method, request) => {
    const answer = await view.ask(method, { budget, ...request }, { topic: "verdicts", signal });
    facts.learn(answer);
    for (const judged of answer.moves ?? []) learnMove(facts, judged);
    view.learn({});
  };
  try {
    if (!facts.isProved) await search("Solve", { solutionKind: "SOLUTION_KIND_NONE" });
    if (view.legalMoves.length && facts.verdict !== UNSOLVABLE) await search("AnalyzeMoves");
    if (view.legalMoves.length && facts.verdict === SOLVABLE) await search("AnalyzeMoves", SHORT);
    facts.isJudged = true;
  } catch (error) {
    if (error.name !== "AbortError" && !facts.verdict) facts.learn({ verdict: UNKNOWN });
    view.learn({});
    throw error;
  }
}

export async function judgeAgain(session) {
  const { view } = session;
  const work = (signal) => judge(session, view.facts.budget, signal);
  await view.waitFor("Searching as hard as this server allows…", work);
  if (isUndecided(view)) giveUp(view, undefined, "judgeAgain");
}

/** The command that a larger budget may help, if there is one. */
export function worthRepeating(view) {
  const commands = [view.cutShort, isUndecided(view) && "judgeAgain"];
  return commands.find((command) => command && !view.facts.exhausted.has(command));
}

export async function hint({ view }) {
  const answer = await search(view, "Looking for a hint…", "GetHint", SHORT);
  if (!answer.move) return tellWhyNoWin(view, answer, "hint");
  learnMove(view.facts, answer);
  view.tell(answer.explanation, "hint", [{ move: answer.move, tone: "hint" }]);
}

// The player's next action waits for the searches below, since leaving the position would lose their answers.

export async function certify({ view }, signal) {
  const answer = await search(view, "Writing the certificate…", "ProveLoss", {}, signal);
  const { verdict, certificate, stopReason, simplifyingStopped, estimatedOutlines } = answer;
  if (verdict === SOLVABLE) return view.tell("This position can be won.", "good");
  if (!certificate) return giveUp(view, stopReason, "certify");
  const name = fileNameOf(view.game, certificate);
  download(name, certificate);
  const advice = howToCheck(name, Number(estimatedOutlines));
  if (!isCutShort(simplifyingStopped)) return view.tell(advice);
  giveUp(
    view,
    simplifyingStopped,
    "certify",
    `The certificate is true, but may be too large to check. ${advice}`,
  );
}

export const solve = (session, signal) => showWin(session, SHORT, "solve", signal);

export function shorten(session, signal) {
  const budget = session.view.facts.budget ?? SHORTEST_BUDGET;
  return showWin(session, { solutionKind: "SOLUTION_KIND_SHORTEST", budget }, "shorten", signal);
}

export async function findLosingMove(session, signal) {
  const { view } = session;
  const answer = await search(view, "Looking for the move that lost…", "FindLosingMove", {}, signal);
  const { outcome, losingMove, stopReason } = answer;
  if (outcome === "OUTCOME_STILL_WINNABLE") return view.tell("No move has lost this game.", "good");
  if (outcome === "OUTCOME_LOST_FROM_START")
    return view.tell("No move is to blame: it was lost from the start.");
  if (!losingMove) return giveUp(view, stopReason, "findLosingMove");

  const { index, move, betterMove: better } = losingMove;
  const marks = new Map(lineOf(view.game).marks).set(index, { move, better });
  await session.show(withLine(steppedTo(view.game, index), { marks }), { isOpening: true }, signal);
}

export async function review(session, signal) {
  const { view } = session;
  if (!movesOf(view.game).length) return view.tell("There are no moves to review yet.");
  if (isReviewed(lineOf(view.game))) return view.tell("This line is reviewed already.");
  const request = { game: gameMessage(steppedTo(view.game, Infinity)) };
  const answer = await search(view, "Reviewing the game…", "ReviewGame", request, signal);
  await showReview(session, view.game, answer, {}, signal);
}

/** Shows the game with the moves that the review read as its line. */
export async function showReview(session, game, answer, details, signal) {
  const { moves, violation, stopReason } = answer;
  await session.show(steppedTo(withLine(game, reviewed(answer)), game.at), details, signal);
  if (violation) session.problems.add(`The game stops before move ${moves.length + 1}. ${violation.message}`);
  if (isCutShort(stopReason)) giveUp(session.view, stopReason, "review");
}

/** Makes a win the moves to come. Returns whether there is one. */
async function showWin(session, request, command, signal) {
  const { view } = session;
  const answer = await search(view, "Looking for a win…", "Solve", request, signal);
  if (!answer.solution?.moves.length) return tellWhyNoWin(view, answer, command);

  const { moves, shortest, atLeast } = answer.solution;
  const bound = shortest ? ", proved the shortest" : atLeast ? `; none has fewer than ${atLeast}` : "";
  const text = `A win in ${counted(moves.length, "move")}${bound}. Step through it, or press play.`;
  const win = moves.map((move) => move.notation);
  view.facts.after(win).learnWin(0);
  await session.show(continued(view.game, win), { note: { text, tone: "good" }, isOpening: true }, signal);
  return true;
}

/** A search that the player has asked for. */
async function search(view, text, method, request, signal) {
  const ask = (signal) => view.ask(method, { budget: view.facts.budget, ...request }, { signal });
  const answer = await view.waitFor(text, ask, signal);
  view.facts.learn(answer);
  view.learn({ cutShort: undefined });
  return answer;
}

/** `movesToWin` counts the move itself. */
function learnMove(facts, { move, verdict, stopReason, movesToWin }) {
  const next = facts.after([move.notation]);
  if (movesToWin) next.learnWin(movesToWin - 1);
  else next.learn({ verdict, stopReason });
}

const isUndecided = ({ facts, choices }) => [facts, ...choices].some(({ verdict }) => verdict === UNKNOWN);

function tellWhyNoWin(view, { verdict, stopReason }, command) {
  if (verdict === SOLVABLE) view.tell("The game is won.", "good");
  else if (verdict === UNSOLVABLE) view.tell("No move wins from here.", "bad");
  else giveUp(view, stopReason, command);
}

/** "Search harder" will then repeat the command, unless it had the largest budget already. */
function giveUp(view, stopReason, command, more = "") {
  const { budget, exhausted } = view.facts;
  if (budget) exhausted.add(command);
  const why = budget ? "Even this server’s largest budget was too small." : whyUndecided(stopReason);
  view.learn({ note: { text: `${why} ${more}`.trim(), tone: "unsure" }, cutShort: command });
}
