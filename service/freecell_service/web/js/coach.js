// The questions that take a search, and what their answers do to the board.

import { download } from "./dom.js";
import { continued, gameMessage, steppedTo } from "./game.js";
import { findings, isCutShort, reviewInWords } from "./review.js";
import { counted, whyUndecided } from "./words.js";

const SHORTEST_BUDGET = { timeLimit: "5s" };
const SLOW_CHECK_OUTLINES = 200_000;

/** The position's verdict comes first, since one hard move can hold up those of all the moves. */
export async function judge({ view }) {
  const search = (method, request) => view.search(method, request, { topic: "verdicts" });
  try {
    const { verdict, stopReason } = await search("Solve", { solutionKind: "SOLUTION_KIND_NONE" });
    view.learn({ verdict, stopReason });
    if (verdict === "VERDICT_UNSOLVABLE") {
      view.learn({ choices: view.choices.map(({ move }) => ({ move, verdict })) });
    } else if (view.choices.length) {
      const analysis = await search("AnalyzeMoves");
      view.learn({
        choices: analysis.moves,
        verdict: verdict === "VERDICT_UNKNOWN" ? analysis.verdict : verdict,
      });
    }
  } catch (error) {
    if (error.name !== "AbortError") view.learn({ verdict: view.verdict ?? "VERDICT_UNKNOWN" });
    throw error;
  }
}

export async function judgeAgain(session) {
  const { view } = session;
  view.tell("Searching as hard as this server allows…");
  await judge(session);
  view.learn({ note: undefined });
}

export async function hint({ view }) {
  view.tell("Looking for a hint…");
  const answer = await view.search("GetHint");
  if (answer.move) view.tell(answer.explanation, "hint", [{ move: answer.move, tone: "hint" }]);
  else tellWhyNoWin(view, answer, "hint");
}

export async function certify({ view }) {
  view.tell("Writing the certificate…");
  const { verdict, certificate, stopReason, estimatedOutlines } = await view.search("ProveLoss");
  if (verdict === "VERDICT_SOLVABLE") return view.tell("This position can be won.", "good");
  if (!certificate) return giveUp(view, stopReason, "certify");
  const { deal = "board", at } = view.game;
  const name = `loss-${deal}${at ? `-move-${at}` : ""}.txt`;
  download(name, certificate);
  const warning = estimatedOutlines > SLOW_CHECK_OUTLINES ? " (it is a large one, and may take minutes)" : "";
  view.tell(`Check the proof without trusting this server${warning}: freecell verify ${name}`);
}

// The searches below lead to another view, so the player's next action waits for them.

export const solve = (session, signal) =>
  showWin(session, { solutionKind: "SOLUTION_KIND_SHORT" }, "solve", signal);

export function shorten(session, signal) {
  const budget = session.view.budget ?? SHORTEST_BUDGET;
  return showWin(session, { solutionKind: "SOLUTION_KIND_SHORTEST", budget }, "shorten", signal);
}

export async function findLosingMove(session, signal) {
  const { view } = session;
  const answer = await waitFor(view, "Looking for the move that lost…", "FindLosingMove", {}, signal);
  const { outcome, losingMove, stopReason } = answer;
  if (outcome === "OUTCOME_STILL_WINNABLE") return view.tell("No move has lost this game.", "good");
  if (outcome === "OUTCOME_LOST_FROM_START")
    return view.tell("No move is to blame: it was lost from the start.");
  if (!losingMove) return giveUp(view, stopReason, "findLosingMove");

  const { index, move, betterMove: better } = losingMove;
  const marks = new Map(view.game.marks).set(index, { move, better });
  await session.show({ ...steppedTo(view.game, index), marks }, { isOpening: true }, signal);
}

export async function review(session, signal) {
  const { view } = session;
  if (!view.game.line.length) return view.tell("There are no moves to review yet.");
  const request = { game: gameMessage(steppedTo(view.game, Infinity)) };
  const answer = await waitFor(view, "Reviewing the game…", "ReviewGame", request, signal);
  await showReview(session, view.game, answer, signal);
}

/** Shows the game with the moves that the review read as its line. */
export async function showReview(session, game, answer, signal) {
  const { moves, violation, stopReason } = answer;
  const line = moves.map(({ move }) => move.notation);
  const note = violation
    ? { text: `The game stops before move ${line.length + 1}. ${violation.message}`, tone: "bad" }
    : { text: reviewInWords(answer), tone: "hint" };
  const facts = { note, isOpening: true, cutShort: isCutShort(stopReason) ? "review" : undefined };
  await session.show(steppedTo({ ...game, line, ...findings(answer) }, game.at), facts, signal);
}

/** Puts a win in the place of the moves to come. Returns whether there is one. */
async function showWin(session, request, command, signal) {
  const { view } = session;
  const answer = await waitFor(view, "Looking for a win…", "Solve", request, signal);
  if (!answer.solution?.moves.length) return tellWhyNoWin(view, answer, command);

  const { moves, shortest, atLeast } = answer.solution;
  const bound = shortest ? ", proved the shortest" : atLeast ? `; none has fewer than ${atLeast}` : "";
  const text = `A win in ${counted(moves.length, "move")}${bound}. Step through it, or press play.`;
  const line = moves.map((move) => move.notation);
  await session.show(continued(view.game, line), { note: { text, tone: "good" }, isOpening: true }, signal);
  return true;
}

/** A search that holds up the queue. The page offers to stop it. */
async function waitFor(view, text, method, request, signal) {
  view.learn({ note: { text, tone: "plain" }, isSearching: true });
  try {
    return await view.search(method, request, { signal });
  } finally {
    view.learn({ note: undefined, isSearching: false });
  }
}

function tellWhyNoWin(view, { verdict, stopReason }, command) {
  if (verdict === "VERDICT_SOLVABLE") view.tell("The game is won.", "good");
  else if (verdict === "VERDICT_UNSOLVABLE") view.tell("No move wins from here.", "bad");
  else giveUp(view, stopReason, command);
}

/** "Search harder" will then repeat the command. */
function giveUp(view, stopReason, command) {
  view.learn({ note: { text: whyUndecided(stopReason), tone: "unsure" }, cutShort: command });
}
