// What is said of the position as a whole: its verdict, the note under the table, and which commands apply.

import { byId, setText } from "./dom.js";
import { FREECELL } from "./game.js";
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

  // The tools stay as they are until the verdict comes, or they would blink at every move.
  if (view.verdict || !view.game) {
    const tools = toolsFor(view);
    for (const button of byId("tools").children) button.hidden = !tools.includes(button.dataset.command);
  }
  const { at = 0, line = [] } = view.game ?? {};
  for (const name of ["first", "undo"]) commandButton(name).ariaDisabled = at === 0;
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

function toolsFor({ game, state, canFinish, verdict, choices }) {
  if (!game) return [];
  if (state === "GAME_STATE_WON") return ["anotherDeal"];
  if (canFinish) return ["finish", "hint"];
  if (verdict === "VERDICT_UNKNOWN") return ["searchHarder"];
  if (verdict === "VERDICT_UNSOLVABLE")
    return ["findLosingMove", game.rules.variant === FREECELL && "certify"];
  return [
    "hint",
    "solve",
    "shorten",
    choices.some(({ verdict }) => verdict === "VERDICT_UNKNOWN") && "searchHarder",
  ];
}

/** For screen readers: what the others see happen on the table. */
function narration({ game, lastMove }, { cards }) {
  if (cards.length) return `Holding ${cards.map(cardInWords).join(", ")}.`;
  if (!game?.at) return "";
  return `Move ${game.at}: ${game.line[game.at - 1]}${lastMove ? `, ${cardInWords(lastMove.card)}` : ""}.`;
}
