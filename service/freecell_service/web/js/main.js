// Puts the page together: what each command does, and what is drawn when something changes.

import { Address } from "./address.js";
import { Chart } from "./chart.js";
import { Choices } from "./choices.js";
import * as coach from "./coach.js";
import { askForKey, showStatus } from "./connection.js";
import { byId, onFirstClick, setText } from "./dom.js";
import { newGame, numberOf } from "./game.js";
import { Hand } from "./hand.js";
import { Heading } from "./heading.js";
import { listenToKeyboard } from "./keyboard.js";
import { Line } from "./line.js";
import { NewGameDialog } from "./new-game.js";
import { pilesOf } from "./piles.js";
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
const hand = new Hand(session);
const choices = new Choices();
const line = new Line();
const chart = new Chart(byId("chart"));
const heading = new Heading(server);
const table = new Table(draw);
const newGameDialog = new NewGameDialog(server, session, startGame);
let waitingActions = 0;

/** These do not touch the game, so they need not wait for their turn. */
const pageCommands = {
  newGame: () => newGameDialog.show(),
  help: () => byId("help").showModal(),
  stop: () => session.interrupt(),
};

// An action is given a signal and its argument. The next one waits for what it returns.
const handActions = {
  tap: (signal, { pile, card }) => hand.tap(pile, card, signal),
  take: (_, { source, card }) => hand.take(source, card),
  reach: (_, more) => hand.reach(more),
  type,
};
const gameActions = {
  release: () => {},
  play: (signal, move) => session.play(move, signal),
  goTo: (signal, at) => session.goTo(at, signal),
  first: (signal) => session.goTo(0, signal),
  undo: (signal) => session.goTo(session.view.game.at - 1, signal),
  redo: (signal) => session.goTo(session.view.game.at + 1, signal),
  last: (signal) => session.goTo(Infinity, signal),
  replay: () => replay.start(),
  solve: (signal) => coach.solve(session, signal),
  shorten: (signal) => coach.shorten(session, signal),
  finish: async (signal) => (await coach.solve(session, signal)) && replay.start(FINISH_PAUSE_MS),
  findLosingMove: (signal) => coach.findLosingMove(session, signal),
  review: (signal) => coach.review(session, signal),
  hint: () => inBackground(coach.hint),
  certify: () => inBackground(coach.certify),
  copyLink: () => inBackground(() => address.copy()),
  searchHarder,
  anotherDeal,
};

/**
 * Queues a command. In its turn it ends a replay, which is all that a second "replay" does. `belongs` says whether the
 * view of that moment is still one that the command's control was drawn for.
 */
async function run(name, argument, belongs = () => true) {
  if (name in pageCommands) return pageCommands[name]();
  const action = (view, signal) => {
    if (!view.game || !belongs(view)) return;
    const isPause = name === "replay" && replay.isRunning;
    replay.stop();
    if (name in handActions) return handActions[name](signal, argument);
    hand.release();
    return isPause || gameActions[name](signal, argument);
  };
  waitingActions++;
  await session.act(action).catch(session.report);
  waitingActions--;
}

/** Another game does not wait for what was asked of the last one. */
function startGame(open) {
  replay.stop();
  session.interrupt();
  return session.act((_, signal) => open(signal)).catch(session.report);
}

/** For a question whose answer leaves the position as it is. */
function inBackground(question) {
  question(session).catch(session.report);
}

function type(signal, key) {
  const pile = pilesOf(session.view.position).find(({ symbol }) => symbol.at(-1) === key);
  if (pile) return hand.touch(pile.id, undefined, signal);
  hand.release();
  session.view.tell(`This game has no pile “${key}”.`, "bad");
}

/** From now on, every search of this position has the largest budget. */
function searchHarder(signal) {
  const { view } = session;
  const { cutShort } = view;
  view.learn({ budget: info.maxBudget, cutShort: undefined });
  return cutShort ? gameActions[cutShort](signal) : inBackground(coach.judgeAgain);
}

async function anotherDeal(signal) {
  const { rules } = session.view.game;
  const { deal } = await server.call("PickDeal", { rules }, signal);
  await session.open(newGame({ deal: numberOf(deal) }, rules), signal);
}

function openLink() {
  const { hash } = location;
  startGame((signal) => address.read(hash, signal));
}

function draw() {
  const { view } = session;
  const goTo = (at) => run("goTo", at, ({ game }) => game.line === view.game.line);
  drawSummary(view, hand);
  choices.draw(view, (move) => run("play", move, (now) => now === view));
  line.draw(view.game, goTo);
  chart.draw(view.game, goTo);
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

/** A button that only some positions offer is for the one on show. */
function press({ dataset, ariaDisabled }) {
  const { view } = session;
  if (!("forPosition" in dataset)) run(dataset.command);
  else if (ariaDisabled !== "true") run(dataset.command, undefined, (now) => now === view);
}

session.addEventListener("arrive", () => {
  hand.release();
  if (session.view.game) inBackground(coach.judge);
});
for (const part of [session, hand, replay, choices]) part.addEventListener("change", draw);
for (const button of document.querySelectorAll("[data-command]")) {
  if (button.closest("#tools")) onFirstClick(button, () => press(button));
  else button.onclick = () => press(button);
}
byId("go-to-deal").addEventListener("submit", (event) => {
  event.preventDefault();
  const game = newGame({ deal: event.target.elements.deal.value }, session.view.game?.rules ?? {});
  startGame((signal) => session.open(game, signal));
  event.target.reset();
  document.activeElement.blur(); // so that the next keys are moves
});
addEventListener("hashchange", openLink);
listenToPointer(table, run);
listenToKeyboard(run, () => hand.source || waitingActions);
setText(byId("version"), `Version ${info.version}`);
openLink();
