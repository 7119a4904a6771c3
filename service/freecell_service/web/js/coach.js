// The questions that take a search, and what their answers do to the board.

import { download } from "./dom.js";
import { continued, steppedTo } from "./game.js";
import { counted, moveInWords, whyUndecided } from "./words.js";

const SHORTEST_BUDGET = { timeLimit: "5s" };

/** The position's verdict comes first, since one hard move can hold up those of all the moves. */
export async function judge(view, budget) {
  const ask = (method, request) => view.ask(method, { budget, ...request }, "verdicts");
  const { verdict, stopReason } = await ask("Solve", { solutionKind: "SOLUTION_KIND_NONE" });
  view.learn({ verdict, stopReason });
  if (verdict === "VERDICT_UNSOLVABLE") {
    view.learn({ choices: view.choices.map(({ move }) => ({ move, verdict })) });
  } else if (view.choices.length) {
    const analysis = await ask("AnalyzeMoves");
    view.learn({
      choices: analysis.moves,
      verdict: verdict === "VERDICT_UNKNOWN" ? analysis.verdict : verdict,
    });
  }
}

export async function searchHarder({ view }, budget) {
  view.tell("Searching as hard as this server allows…");
  await judge(view, budget);
  view.learn({ note: undefined });
}

export async function hint({ view }) {
  view.tell("Looking for a hint…");
  const answer = await view.ask("GetHint");
  if (answer.move) view.tell(answer.explanation, "hint", [{ move: answer.move, tone: "hint" }]);
  else tellWhyNoWin(view, answer);
}

export const solve = (session) => showWin(session, { solutionKind: "SOLUTION_KIND_SHORT" });

export const shorten = (session) =>
  showWin(session, { solutionKind: "SOLUTION_KIND_SHORTEST", budget: SHORTEST_BUDGET });

export async function findLosingMove(session) {
  const { view } = session;
  view.tell("Looking for the move that lost…");
  const { outcome, losingMove, stopReason } = await view.ask("FindLosingMove");
  if (outcome === "OUTCOME_STILL_WINNABLE") return view.tell("No move has lost this game.", "good");
  if (outcome === "OUTCOME_LOST_FROM_START")
    return view.tell("No move is to blame: it was lost from the start.");
  if (!losingMove) return view.tell(whyUndecided(stopReason), "unsure");

  const { index, move, betterMove } = losingMove;
  const before = await session.open({ ...steppedTo(view.game, index), losingMove: index }, view.signal);
  const [lost, better] = [move, betterMove].map((each) => moveInWords(each, before.position));
  const arrows = [
    { move, tone: "bad" },
    { move: betterMove, tone: "good" },
  ];
  before.tell(`Move ${index + 1} lost the game: ${lost}. Better: ${better}.`, "hint", arrows);
}

export async function certify({ view }) {
  view.tell("Writing the certificate…");
  const { verdict, certificate, stopReason } = await view.ask("ProveLoss");
  if (verdict === "VERDICT_SOLVABLE") return view.tell("This position can be won.", "good");
  if (!certificate) return view.tell(whyUndecided(stopReason), "unsure");
  const { deal = "board", at } = view.game;
  const name = `loss-${deal}${at ? `-move-${at}` : ""}.txt`;
  download(name, certificate);
  view.tell(`Check the proof without trusting this server: freecell verify ${name}`);
}

/** Puts a win in the place of the moves to come. Returns whether there is one. */
async function showWin(session, request) {
  const { view } = session;
  view.tell("Looking for a win…");
  const answer = await view.ask("Solve", request);
  if (!answer.solution?.moves.length) return tellWhyNoWin(view, answer);

  const { moves, shortest, atLeast } = answer.solution;
  const bound = shortest ? ", proved the shortest" : atLeast ? `; none has fewer than ${atLeast}` : "";
  const line = moves.map((move) => move.notation);
  const next = await session.open(continued(view.game, line), view.signal);
  next.tell(`A win in ${counted(moves.length, "move")}${bound}. Step through it, or press play.`, "good");
  return true;
}

function tellWhyNoWin(view, { verdict, stopReason }) {
  if (verdict === "VERDICT_SOLVABLE") view.tell("The game is won.", "good");
  else if (verdict === "VERDICT_UNSOLVABLE") view.tell("No move wins from here.", "bad");
  else view.tell(whyUndecided(stopReason), "unsure");
}
