// The position on show, and the ways to get to another.
//
// Every question about a position is asked through its view. Leaving the position aborts its questions and drops the
// view, so a late answer has nowhere to go. What the answers proved is kept, in the game's facts.
//
// Whatever the player does is an action, and actions take turns in one queue. Each is given the view that the one before
// it left, so a quick typist's keys mean just what a slow one's do. One that cannot be done becomes a problem.

import { Facts } from "./facts.js";
import { gameMessage, lineOf, movesOf, numberOf, played, playedIn, steppedTo } from "./game.js";
import { goalRules } from "./goals.js";
import { symbolOf } from "./piles.js";
import { Problems } from "./problems.js";
import { Queue } from "./queue.js";
import { Refusal } from "./refusal.js";
import { learnFrom, noteOn } from "./review.js";
import { rulesMessage } from "./rules.js";
import { sentence } from "./words.js";

class View {
  game; // undefined if there is none to show
  isOpening; // whether the game, or its line, is another than the last view's
  lastMove; // the player's move that led here, if one did
  position;
  rules; // all of them, as the server read them from the game's rules and its board
  state;
  canFinish;
  legalMoves = [];
  facts = new Facts();
  note; // { text, tone, arrows }
  cutShort; // the command whose search last ran out of budget here, if one did
  waits = []; // { text, stopper } for each search that the player has asked for and may stop

  #server;
  #onChange;
  #visit = new AbortController();
  #questions = new Map();

  constructor(server, onChange, details) {
    this.#server = server;
    this.#onChange = onChange;
    Object.assign(this, details);
  }

  /** Each legal move, with what is known of it so far. Its distance is the length of the best win that it starts. */
  get choices() {
    return this.legalMoves.map((move) => {
      const { verdict, movesToWin } = this.facts.after([move.notation]);
      return { move, verdict, distance: 1 + movesToWin };
    });
  }

  /** A question withdraws the last one on its topic. */
  ask(method, request, { topic = method, signal = this.#visit.signal } = {}) {
    this.#questions.get(topic)?.abort();
    this.#questions.set(topic, new AbortController());
    const withdrawn = AbortSignal.any([this.#visit.signal, signal, this.#questions.get(topic).signal]);
    return this.#server.call(method, { game: gameMessage(this.game), ...request }, withdrawn);
  }

  /** Does work that may take long. Meanwhile the page shows the text, and offers to stop it. */
  async waitFor(text, work, signal = this.#visit.signal) {
    const wait = { text, stopper: new AbortController() };
    this.learn({ waits: [...this.waits, wait], note: undefined });
    try {
      return await work(AbortSignal.any([signal, wait.stopper.signal]));
    } finally {
      this.learn({ waits: this.waits.filter((other) => other !== wait) });
    }
  }

  stop() {
    for (const { stopper } of this.waits) stopper.abort();
    if (this.waits.length) this.tell("Stopped.");
  }

  learn(details) {
    Object.assign(this, details);
    this.#onChange();
  }

  tell(text, tone = "plain", arrows = []) {
    this.learn({ note: { text, tone, arrows } });
  }

  leave() {
    this.#visit.abort();
  }
}

export class Session extends EventTarget {
  view;
  problems = new Problems();

  #server;
  #queue = new Queue(() =>
    this.problems.add("The new game did not start, so your moves for it were left out."),
  );
  #factsByStart = new Map();

  constructor(server) {
    super();
    this.#server = server;
    this.#enter({});
  }

  /** Runs the action in its turn, with the view of that moment and a signal that withdraws it. */
  act(action) {
    return this.#queue.add((signal) => action(this.view, signal));
  }

  /** The same for an action that replaces the game. It waits for the last game's moves, but not for its search. */
  start(open) {
    if (!this.#queue.isStarting) this.view.stop();
    this.problems.removeAll();
    return this.#queue.addStart((signal) => this.view.waitFor("Starting the game…", open, signal));
  }

  /** Withdraws every action that is running or waiting. */
  interrupt() {
    this.#queue.clear();
  }

  // Only an action may call the methods that change the position, and it must wait for them.

  /** Shows a game that has not been checked. */
  async open(given, signal) {
    const game = await this.completed(given, signal);
    const checks = game.lines.map((_, on) => this.#checked(steppedTo(game, Infinity, on), signal));
    await this.show(
      steppedTo({ ...game, lines: await Promise.all(checks) }, game.at),
      { isOpening: true },
      signal,
    );
  }

  /** The game with its deal's number as the server reads it, or with the part of its board's goal that was not chosen. */
  async completed(game, signal) {
    const { goal, within, ...others } = game.rules;
    if (game.deal !== undefined) {
      const request = { longNumber: game.deal, rules: rulesMessage(game.rules) };
      return { ...game, deal: numberOf((await this.#server.call("GetDeal", request, signal)).deal) };
    }
    if ((goal === undefined) === (within === undefined)) return game;
    const request = { game: { boardText: game.board, rules: others } };
    const { rules } = await this.#server.call("ValidateGame", request, signal);
    return { ...game, rules: { ...goalRules(rules.goal), ...game.rules } };
  }

  close(note) {
    this.#factsByStart.clear();
    this.#enter({ note });
  }

  /** Plays a move, given by its piles or as text, or tells why it is illegal. */
  async play(wanted, signal) {
    const { view } = this;
    const { source, destination, card, text } = wanted;
    const request = text ? { moveText: text } : { move: { source, destination, card } };
    const { legal, move, violation } = await view.ask("ValidateMove", request, { signal });
    if (legal) return this.show(played(view.game, move.notation), { lastMove: move }, signal);
    this.problems.add(
      `${text ?? `${symbolOf(source)} → ${symbolOf(destination)}`} was refused. ${violation.message}`,
    );
  }

  /** Goes to another place in the game on show. */
  async goTo(game, signal, details = {}) {
    const { on, at } = this.view.game;
    if (game.on !== on || game.at !== at) await this.show(game, details, signal);
  }

  /** Shows a game whose lines are known to be legal. */
  async show(game, details, signal) {
    const request = { game: gameMessage(game) };
    const [{ position, rules, state, canFinish }, { moves: legalMoves }] = await Promise.all([
      this.#server.call("ValidateGame", request, signal),
      this.#server.call("ListLegalMoves", request, signal),
    ]);
    const line = lineOf(game);
    learnFrom(line, this.#factsAtStart(game));
    const facts = this.#factsAtStart(game).after(playedIn(game));
    if (state === "GAME_STATE_WON") facts.learnWin(0);
    const mark = line.marks.get(game.at);
    const note = details.note ?? (mark && noteOn(mark, game.at, position));
    const isOpening = details.isOpening ?? game.on !== this.view.game?.on;
    this.#enter({ ...details, game, isOpening, position, rules, state, canFinish, legalMoves, facts, note });
  }

  /** Shows why something failed. Anything but a refusal or a withdrawn request is a bug. */
  report = (error) => {
    if (error instanceof Refusal) this.problems.add(sentence(error.message));
    else if (error.name !== "AbortError") reportError(error);
  };

  /** The line on show, up to its first illegal move. */
  async #checked(game, signal) {
    const request = { game: gameMessage(game) };
    const { legal, won, movesPlayed, violation } = await this.#server.call("ValidateGame", request, signal);
    if (legal && movesPlayed !== game.at) throw new Refusal("write each move as one word, such as 3a");
    if (won) this.#factsAtStart(game).after(movesOf(game)).learnWin(0);
    if (!legal) {
      const line = game.on ? "A side line" : "The game";
      this.problems.add(`${line} stops before move ${movesPlayed + 1}. ${violation.message}`);
    }
    return { ...lineOf(game), moves: movesOf(game).slice(0, movesPlayed) };
  }

  #factsAtStart(game) {
    const start = JSON.stringify(gameMessage(steppedTo(game, 0)));
    if (!this.#factsByStart.has(start)) this.#factsByStart.set(start, new Facts());
    return this.#factsByStart.get(start);
  }

  #enter(details) {
    this.view?.leave();
    this.view = new View(this.#server, () => this.dispatchEvent(new Event("change")), details);
    this.dispatchEvent(new Event("arrive"));
    this.dispatchEvent(new Event("change"));
  }
}
