// Puts the page together: what each command does, and what is drawn when something changes.

import { Address } from "./address.js";
import { Choices, listedIn } from "./choices.js";
import { betweenClicks, ignoreSecondClicks } from "./clicks.js";
import * as coach from "./coach.js";
import { askForKey, showStatus } from "./connection.js";
import { byId, setText } from "./dom.js";
import { lineWith, movesOf, newGame, numberOf, onMainLine, promoted, steppedTo, undone } from "./game.js";
import { Hand } from "./hand.js";
import { Heading } from "./heading.js";
import { listenToKeyboard } from "./keyboard.js";
import { Line } from "./line.js";
import { NewGameDialog } from "./new-game.js";
import { listenToPointer } from "./pointer.js";
import { Replay } from "./replay.js";
import { rulesMessage } from "./rules.js";
import { Server } from "./server.js";
import { Session } from "./session.js";
import { commandButton, drawSummary } from "./summary.js";
import { Table } from "./table.js";
import { Typist } from "./typist.js";
import { sentence } from "./words.js";

const FINISH_PAUSE_MS = 70;

const server = new Server(askForKey, showStatus);
const info = server.call("GetServerInfo", {});
const session = new Session(server);
const { problems } = session;
const address = new Address(session);
const replay = new Replay(session);
const hand = new Hand(session);
const typist = new Typist(session, hand);
const choices = new Choices((words) => run("choose", words));
const line = new Line((moves, at) => run("goTo", { moves, at }));
const heading = new Heading(server);
const table = new Table(draw);
const newGameDialog = new NewGameDialog(server, session, startGame);
const waiting = []; // the names of the player's actions that have not ended

/** These need not wait for their turn. */
const pageCommands = {
  newGame: () => newGameDialog.show(),
  help: () => byId("help").showModal(),
  stop: () => session.view.stop(),
  anotherDeal: () => startGame(pickAnotherDeal),
};

// An action is given a signal and its argument. The next one waits for what it returns.
const handActions = {
  tap: (signal, { pile, card }) => hand.tap(pile, card, signal),
  take: (_, { source, card }) => hand.take(source, card),
  reach: (_, more) => hand.reach(more),
  type: (signal, key) => typist.type(key, signal),
};
const gameActions = {
  release: () => {},
  cancel: () => problems.removeAll(),
  play: (signal, move) => session.play(move, signal),
  amend: (signal, ending) => typist.amend(ending, signal),
  choose,
  goTo,
  first: stepping((game) => steppedTo(game, 0)),
  undo: stepping(undone, { isOpening: false }),
  redo: stepping((game) => steppedTo(game, game.at + 1)),
  last: stepping((game) => steppedTo(game, Infinity)),
  mainLine: stepping(onMainLine),
  promote: (signal) => session.show(promoted(session.view.game), {}, signal),
  replay: () => replay.start(),
  solve: (signal) => coach.solve(session, signal),
  shorten: (signal) => coach.shorten(session, signal),
  finish,
  findLosingMove: (signal) => coach.findLosingMove(session, signal),
  review: (signal) => coach.review(session, signal),
  certify: (signal) => coach.certify(session, signal),
  hint: () => inBackground(coach.hint),
  judgeAgain: () => inBackground(coach.judgeAgain),
  copyLink: () => inBackground(() => address.copy()),
  searchHarder,
};

/** Queues a command. In its turn it ends a replay, which is all that a second "replay" does. */
async function run(name, argument) {
  if (name in pageCommands) return pageCommands[name]();
  const action = async (view, signal) => {
    if (!view.game) return problems.add("There is no game on the table.");
    const isPause = name === "replay" && replay.isRunning;
    replay.stop();
    if (name === "cancel") typist.cancel();
    else if (name !== "type") await typist.finish(signal);
    if (name in handActions) return handActions[name](signal, argument);
    hand.release();
    return isPause || gameActions[name](signal, argument);
  };
  problems.removeRead();
  waiting.push(name);
  await session.act(action).catch(session.report);
  waiting.shift();
}

/** A button whose command is still the last to wait has nothing to add, unless it is one for steps. */
function press({ dataset }) {
  if ("repeats" in dataset || waiting.at(-1) !== dataset.command) run(dataset.command);
}

function startGame(open) {
  const action = async (signal) => {
    replay.stop();
    await typist.finish(signal);
    hand.release();
    await open(signal);
  };
  return session.start(action).catch(session.report);
}

/** For a question whose answer leaves the position as it is. */
function inBackground(question) {
  question(session).catch(session.report);
}

function stepping(step, details) {
  return (signal) => session.goTo(step(session.view.game), signal, details);
}

function choose(signal, words) {
  const choice = listedIn(session.view).find((listed) => listed.words === words);
  if (choice) return session.play(choice.move, signal);
  problems.add(sentence(`${words} was no longer possible when its turn came`));
}

function goTo(signal, { moves, at }) {
  const { game } = session.view;
  const on = lineWith(game, moves);
  if (on >= 0) return session.goTo(steppedTo(game, at, on), signal);
  problems.add("The line that you chose is not in this game.");
}

async function finish(signal) {
  if (!session.view.canFinish) problems.add("From here, moves to the foundations alone do not win.");
  else if (await coach.solve(session, signal)) replay.start(FINISH_PAUSE_MS);
}

/** From now on, every search that the player asks for in this position has the largest budget. */
async function searchHarder(signal) {
  const { view } = session;
  const command = coach.worthRepeating(view);
  if (!command) return view.tell("No search of this position needs a larger budget.");
  view.facts.budget = (await info).maxBudget;
  return gameActions[command](signal);
}

async function pickAnotherDeal(signal) {
  const rules = session.view.game?.rules ?? {};
  const { deal } = await server.call("PickDeal", { rules: rulesMessage(rules) }, signal);
  await session.open(newGame({ deal: numberOf(deal) }, rules), signal);
}

/** The browser has left the last game's entry in its history, so nothing more can be done to that game. */
function openLink() {
  const [{ hash }, { state }] = [location, history];
  session.interrupt();
  typist.cancel();
  startGame((signal) => address.read(hash, state, signal));
  if (waiting.length) problems.add("What was still waiting for the server was left out.");
}

const drawPanels = betweenClicks(document.querySelector("aside"), () => {
  choices.draw(session.view);
  line.draw(session.view);
});

function draw() {
  const { view } = session;
  drawSummary(view, hand, problems);
  drawPanels();
  table.draw(view, hand, arrowsFor(view));
  heading.draw(view).catch(session.report);
  commandButton("replay").ariaPressed = replay.isRunning;
}

/** The move pointed at, or else those that the note is about, or else the line's next. */
function arrowsFor({ game, note, legalMoves }) {
  if (hand.source || replay.isRunning) return [];
  if (legalMoves.includes(choices.preview?.move)) return [choices.preview];
  if (note?.arrows?.length) return note.arrows;
  return legalMoves
    .filter(({ notation }) => notation === movesOf(game)[game.at])
    .map((move) => ({ move, tone: "next" }));
}

session.addEventListener("arrive", () => {
  const { game, facts } = session.view;
  hand.release();
  if (game && !facts.isJudged) inBackground(coach.judge);
});
for (const part of [session, problems, hand, replay, choices]) part.addEventListener("change", draw);
for (const button of document.querySelectorAll("[data-command]")) button.onclick = () => press(button);
byId("go-to-deal").addEventListener("submit", (event) => {
  event.preventDefault();
  const deal = event.target.elements.deal.value;
  startGame((signal) => session.open(newGame({ deal }, session.view.game?.rules ?? {}), signal));
  event.target.reset();
  document.activeElement.blur(); // so that the next keys are moves
});
addEventListener("hashchange", openLink);
ignoreSecondClicks();
listenToPointer(table, run);
listenToKeyboard(run, () => hand.source || waiting.length);
openLink();
setText(byId("version"), `Version ${(await info).version}`);
