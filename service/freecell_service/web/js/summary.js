// What is said of the position as a whole: its verdict, the note under the table, and which commands apply.

import { worthRepeating } from "./coach.js";
import { byId, setText } from "./dom.js";
import { SOLVABLE, UNKNOWN, UNSOLVABLE } from "./facts.js";
import { lineOf, movesOf } from "./game.js";
import { countHome, inFull, isWholeWin, writeGoal } from "./goals.js";
import { isReviewed } from "./review.js";
import { cardInWords, counted, toneOf, whyUndecided } from "./words.js";

const ADVICE = { text: "Drag or tap a card to move it.", tone: "plain" };
const ON_SIDE_LINE = { text: "This is a side line. The main line is kept.", tone: "side" };

export const commandButton = (name) => document.querySelector(`[data-command="${name}"]`);

export function drawSummary(view, hand, problems) {
  const { game, facts, waits } = view;
  const [word, detail] = verdictInWords(view);
  byId("verdict").dataset.tone = toneOf(facts.verdict);
  byId("verdict").ariaBusy = Boolean(game && !facts.verdict);
  setText(byId("verdict-word"), word);
  setText(byId("verdict-detail"), detail);
  drawGoal(view);

  const usual = !problems.all.length && (game?.on ? ON_SIDE_LINE : game?.at === 0 && ADVICE);
  const { text = "", tone = "plain" } = waits.at(-1) ?? view.note ?? (usual || {});
  byId("note").dataset.tone = tone;
  setText(byId("note"), text);
  setText(byId("problems"), problems.all.map((problem) => problem.text).join("\n"));
  setText(byId("narration"), narration(view, hand));

  drawTools(view);
  commandButton("stop").hidden = !waits.length;
  const [at, { length }] = game ? [game.at, movesOf(game)] : [0, []];
  for (const name of ["first", "undo"]) commandButton(name).ariaDisabled = at === 0;
  for (const name of ["replay", "redo", "last"]) commandButton(name).ariaDisabled = at === length;
  commandButton("mainLine").ariaDisabled = commandButton("promote").hidden = !game?.on;
  commandButton("review").hidden = !length;
  commandButton("review").ariaDisabled = length > 0 && isReviewed(lineOf(game));
}

function verdictInWords({ game, rules, state, canFinish, facts, waits }) {
  if (!game) return waits.length ? ["Opening…", ""] : ["No game", "Start one with “New game”."];
  const { goal } = rules;
  const [done, distance] = [counted(game.at, "move"), counted(facts.movesToWin, "move")];
  if (state === "GAME_STATE_WON")
    return ["Won", `${goal ? "The goal is met" : "All cards are home"}, in ${done}.`];
  if (state === "GAME_STATE_STUCK") return ["Lost", "There is no legal move."];
  if (state === "GAME_STATE_OUT_OF_MOVES") return ["Lost", "The moves have run out."];
  if (canFinish)
    return ["Winnable", goal ? "Moves home alone meet the goal." : "Every card can go straight home."];
  const found = goal
    ? ["The goal can still be met.", `The goal can be met in ${distance}.`]
    : ["A win from here has been found.", `A win in ${distance} has been found.`];
  return (
    {
      [SOLVABLE]: ["Winnable", found[Number(facts.movesToWin < Infinity)]],
      [UNSOLVABLE]: ["Lost", `Proved: ${goal ? "the goal cannot be met" : "nothing wins from here"}.`],
      [UNKNOWN]: ["Undecided", whyUndecided(facts.stopReason)],
    }[facts.verdict] ?? ["Thinking…", "Can it still be won?"]
  );
}

function drawGoal({ game, rules, position }) {
  const goal = rules?.goal;
  byId("goal").hidden = !goal;
  if (!goal) return;
  const { count } = inFull(goal);
  setText(byId("goal-cards"), `Goal: ${isWholeWin(goal) ? "all cards" : writeGoal(goal)}`);
  setText(byId("goal-home"), `${Math.min(countHome(goal, position.foundations), count)} of ${count} home`);
  setText(byId("moves-left"), hasLimit(rules) ? `${counted(goal.maxMoves - game.at, "move")} left` : "");
}

const hasLimit = ({ goal }) => goal?.maxMoves !== undefined;

/** Within a game the tools stay until the verdict comes, or they would blink at every move. */
function drawTools(view) {
  const [panel, tools] = [byId("tools"), toolsFor(view)];
  const hadFocus = panel.contains(document.activeElement);
  for (const button of panel.children) {
    if (view.facts.verdict || view.isOpening || !view.game)
      button.hidden = !tools.includes(button.dataset.command);
  }
  if (hadFocus && !document.activeElement.matches("#tools > :not([hidden])"))
    (panel.querySelector(":not([hidden])") ?? panel).focus({ preventScroll: true });
}

function toolsFor(view) {
  const { game, rules, state, canFinish, facts } = view;
  if (!game) return [];
  if (state === "GAME_STATE_WON") return ["anotherDeal"];
  if (canFinish) return ["finish", "hint"];
  const tools = {
    [SOLVABLE]: ["hint", "solve", "shorten"],
    [UNSOLVABLE]: ["findLosingMove", !hasLimit(rules) && "certify"],
  };
  return [...(tools[facts.verdict] ?? []), worthRepeating(view) && "searchHarder"];
}

/** For screen readers: what the others see happen on the table. */
function narration({ game, lastMove }, { cards }) {
  if (cards.length) return `Holding ${cards.map(cardInWords).join(", ")}.`;
  if (!game?.at) return "";
  return `Move ${game.at}: ${movesOf(game)[game.at - 1]}${lastMove ? `, ${cardInWords(lastMove.card)}` : ""}.`;
}
