// What is said of the position as a whole: its verdict, the note under the table, and which commands apply.

import { byId, setText } from "./dom.js";
import { cardInWords, counted, toneOf, whyUndecided } from "./words.js";

const ADVICE = { text: "Drag or tap a card to move it.", tone: "plain" };

export const commandButton = (name) => document.querySelector(`[data-command="${name}"]`);

export function drawSummary(view, hand) {
  const [word, detail] = verdictInWords(view);
  byId("verdict").dataset.tone = toneOf(view.verdict);
  byId("verdict").ariaBusy = Boolean(view.game && !view.verdict);
  setText(byId("verdict-word"), word);
  setText(byId("verdict-detail"), detail);

  const note = view.note ?? ADVICE;
  byId("note").dataset.tone = note.tone;
  setText(byId("note"), view.note || !view.game?.at ? note.text : "");
  setText(byId("narration"), narration(view, hand));

  drawTools(view);
  commandButton("stop").hidden = !view.isSearching;
  const { at = 0, line = [] } = view.game ?? {};
  for (const name of ["first", "undo"]) commandButton(name).ariaDisabled = at === 0;
  commandButton("review").hidden = !line.length;
  for (const name of ["replay", "redo", "last"]) commandButton(name).ariaDisabled = at === line.length;
}

function verdictInWords({ game, state, canFinish, verdict, stopReason }) {
  if (!game) return ["No game", "Start one with “New game”."];
  if (state === "GAME_STATE_WON") return ["Won", `All cards are home, in ${counted(game.at, "move")}.`];
  if (state === "GAME_STATE_STUCK") return ["Lost", "There is no legal move."];
  if (canFinish) return ["Winnable", "Every card can go straight home."];
  return (
    {
      VERDICT_SOLVABLE: ["Winnable", "A win from here has been found."],
      VERDICT_UNSOLVABLE: ["Lost", "Proved: nothing wins from here."],
      VERDICT_UNKNOWN: ["Undecided", whyUndecided(stopReason)],
    }[verdict] ?? ["Thinking…", "Can it still be won?"]
  );
}

/** Within a game the tools stay until the verdict comes, or they would blink at every move. */
function drawTools(view) {
  const [panel, tools] = [byId("tools"), toolsFor(view)];
  const hadFocus = panel.contains(document.activeElement);
  for (const button of panel.children) {
    const isOffered = tools.includes(button.dataset.command);
    if (view.verdict || view.isOpening || !view.game) button.hidden = !isOffered;
    button.ariaDisabled = !isOffered && "forPosition" in button.dataset;
  }
  if (hadFocus && !document.activeElement.matches("#tools > :not([hidden])"))
    (panel.querySelector(":not([hidden])") ?? panel).focus({ preventScroll: true });
}

function toolsFor({ game, state, canFinish, verdict, choices, cutShort, budget }) {
  if (!game) return [];
  if (state === "GAME_STATE_WON") return ["anotherDeal"];
  if (canFinish) return ["finish", "hint"];
  const tools = {
    VERDICT_SOLVABLE: ["hint", "solve", "shorten"],
    VERDICT_UNSOLVABLE: ["findLosingMove", "certify"],
  };
  const isUndecided = [{ verdict }, ...choices].some((each) => each.verdict === "VERDICT_UNKNOWN");
  return [...(tools[verdict] ?? []), (isUndecided || (cutShort && !budget)) && "searchHarder"];
}

/** For screen readers: what the others see happen on the table. */
function narration({ game, lastMove }, { cards }) {
  if (cards.length) return `Holding ${cards.map(cardInWords).join(", ")}.`;
  if (!game?.at) return "";
  return `Move ${game.at}: ${game.line[game.at - 1]}${lastMove ? `, ${cardInWords(lastMove.card)}` : ""}.`;
}
