// Puts the page together: what each command does, and what is drawn when something changes.

import { Address } from "./address.js";
import { Choices } from "./choices.js";
import * as coach from "./coach.js";
import { askForKey, showStatus } from "./connection.js";
import { byId, setText } from "./dom.js";
import { FREECELL, newGame, readDealNumber, rulesMessage } from "./game.js";
import { Hand } from "./hand.js";
import { Heading } from "./heading.js";
import { listenToKeyboard } from "./keyboard.js";
import { Line } from "./line.js";
import { NewGameDialog } from "./new-game.js";
import { listenToPointer } from "./pointer.js";
import { Replay } from "./replay.js";
import { Server } from "./server.js";
import { Session } from "./session.js";
import { commandButton, drawSummary } from "./summary.js";
import { Table } from "./table.js";

const FINISH_PAUSE_MS = 70;

const server = new Server(askForKey, showStatus);
const info = await server.call("GetServerInfo", {});
const session = new Session(server);
const address = new Address(session);
const replay = new Replay(session);
const hand = new Hand(session, (move) => run("play", move));
const choices = new Choices((move) => run("play", move));
const line = new Line((at) => run("goTo", at));
const heading = new Heading(server);
const table = new Table(draw);
const newGameDialog = new NewGameDialog(server, session, info.variants);

const pageCommands = {
  newGame: () => newGameDialog.show(),
  help: () => byId("help").showModal(),
  openLink: () => address.read(),
  openDeal: (text) => session.open(newGame({ deal: readDealNumber(text) }, rules())),
};
const gameCommands = {
  play: (move) => session.play(move),
  goTo: (at) => session.step(() => at),
  first: () => session.step(() => 0),
  undo: () => session.step((at) => at - 1),
  redo: () => session.step((at) => at + 1),
  last: () => session.step(() => Infinity),
  replay: () => replay.start(),
  hint: () => coach.hint(session),
  solve: () => coach.solve(session),
  shorten: () => coach.shorten(session),
  finish: async () => (await coach.solve(session)) && replay.start(FINISH_PAUSE_MS),
  findLosingMove: () => coach.findLosingMove(session),
  certify: () => coach.certify(session),
  searchHarder: () => coach.searchHarder(session, info.maxBudget),
  anotherDeal,
  copyLink: () => address.copy(),
};

/** Any command first empties the hand and ends a replay, which is all that a second "replay" does. */
async function run(name, argument) {
  const isPause = name === "replay" && replay.isRunning;
  replay.stop();
  hand.release();
  try {
    if (name in pageCommands) await pageCommands[name](argument);
    else if (session.view.game && !isPause) await gameCommands[name](argument);
  } catch (error) {
    session.report(error);
  }
}

function rules() {
  return session.view.game?.rules ?? { variant: FREECELL, autoPlay: false };
}

async function anotherDeal() {
  const { signal } = session.view;
  const { deal } = await server.call("PickDeal", { rules: rulesMessage(rules()) }, signal);
  await session.open(newGame({ deal: deal.number }, rules()), signal);
}

function draw() {
  const { view } = session;
  drawSummary(view, hand);
  choices.draw(view);
  line.draw(view);
  table.draw(view, hand, arrowsFor(view));
  heading.draw(view).catch(session.report);
  commandButton("replay").ariaPressed = replay.isRunning;
}

/** The move pointed at, or else those that the note is about, or else the line's next. */
function arrowsFor({ game, note, choices: legal }) {
  if (hand.source || replay.isRunning) return [];
  if (choices.preview) return [choices.preview];
  if (note?.arrows?.length) return note.arrows;
  return legal
    .filter(({ move }) => move.notation === game.line[game.at])
    .map(({ move }) => ({ move, tone: "next" }));
}

session.addEventListener(
  "arrive",
  () => session.view.game && coach.judge(session.view).catch(session.report),
);
for (const part of [session, hand, replay, choices]) part.addEventListener("change", draw);
for (const button of document.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => run(button.dataset.command));
}
byId("go-to-deal").addEventListener("submit", (event) => {
  event.preventDefault();
  run("openDeal", event.target.elements.deal.value);
  event.target.reset();
  document.activeElement.blur(); // so that the next keys are moves
});
addEventListener("hashchange", () => run("openLink"));
listenToPointer(table, hand);
listenToKeyboard(session, hand, run);
setText(byId("version"), `Version ${info.version}`);
run("openLink");
