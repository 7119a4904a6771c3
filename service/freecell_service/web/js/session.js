// The position on show, and the ways to get to another.
//
// All that is known about a position is in its view, and every question about it is asked through that view. Leaving
// the position aborts its questions and drops the view, so a late answer has nowhere to go.
//
// Whatever the player does is an action, and actions take turns in one queue. Each is given the view that the one before
// it left, so a quick typist's keys mean just what a slow one's do.

import { gameMessage, numberOf, played, steppedTo } from "./game.js";
import { Queue } from "./queue.js";
import { noteOn } from "./review.js";
import { Refusal } from "./server.js";
import { sentence } from "./words.js";

class View {
  game; // undefined if there is none to show
  isOpening; // whether the game, or its line, is another than the last view's
  lastMove; // the player's move that led here, if one did
  position;
  rules; // all of them, as the server read them from the game's rules and its board
  state;
  canFinish;
  choices = []; // { move, verdict } for each legal move; the verdicts come later
  verdict;
  stopReason;
  note; // { text, tone, arrows }
  budget; // for its searches; undefined is the server's default
  cutShort; // the command whose search last ran out of budget here, if one did
  isSearching; // whether the queue is waiting for a search

  #server;
  #onChange;
  #visit = new AbortController();
  #questions = new Map();

  constructor(server, onChange, facts) {
    this.#server = server;
    this.#onChange = onChange;
    Object.assign(this, facts);
  }

  get signal() {
    return this.#visit.signal;
  }

  /** A question withdraws the last one on its topic. */
  ask(method, request, { topic = method, signal = this.signal } = {}) {
    this.#questions.get(topic)?.abort();
    this.#questions.set(topic, new AbortController());
    const withdrawn = AbortSignal.any([this.signal, signal, this.#questions.get(topic).signal]);
    return this.#server.call(method, { game: gameMessage(this.game), ...request }, withdrawn);
  }

  search(method, request, options) {
    return this.ask(method, { budget: this.budget, ...request }, options);
  }

  learn(facts) {
    Object.assign(this, facts);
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

  #server;
  #queue = new Queue();

  constructor(server) {
    super();
    this.#server = server;
    this.#enter({});
  }

  /** Runs the action in its turn, with the view of that moment and a signal that withdraws it. */
  act(action) {
    return this.#queue.add((signal) => action(this.view, signal));
  }

  /** Withdraws every action that is running or waiting. */
  interrupt() {
    this.#queue.clear();
  }

  // Only an action may call the methods that change the position, and it must wait for them.

  /** Shows another game, or another line of this one, and returns its view. */
  async open(game, signal) {
    let note;
    const { deal: longNumber, rules } = game;
    const whole = { game: gameMessage(steppedTo(game, Infinity)) };
    const [{ legal, movesPlayed, violation }, dealt] = await Promise.all([
      this.#server.call("ValidateGame", whole, signal),
      longNumber && this.#server.call("GetDeal", { longNumber, rules }, signal),
    ]);
    if (dealt) game = { ...game, deal: numberOf(dealt.deal) }; // The server reads "#11,982".
    if (!legal) {
      game = steppedTo({ ...game, line: game.line.slice(0, movesPlayed) }, game.at);
      note = { text: `The game stops before move ${movesPlayed + 1}. ${violation.message}`, tone: "bad" };
    } else if (movesPlayed !== game.line.length) {
      throw new Refusal("write each move as one word, such as 3a");
    }
    return this.show(game, { note, isOpening: true }, signal);
  }

  close(note) {
    this.#enter({ note });
  }

  /** Plays the move, or tells why it is illegal. */
  async play({ source, destination, card }, signal) {
    const { view } = this;
    const request = { move: { source, destination, card } };
    const { legal, move, violation } = await view.ask("ValidateMove", request, { signal });
    if (legal) await this.show(played(view.game, move.notation), { lastMove: move }, signal);
    else view.tell(violation.message, "bad");
  }

  /** Goes along the line, to where so many moves are played. */
  async goTo(at, signal) {
    const wanted = steppedTo(this.view.game, at);
    if (wanted.at !== this.view.game.at) await this.show(wanted, {}, signal);
  }

  /** Shows a game whose line is known to be legal, and returns its view. */
  async show(game, facts, signal) {
    const request = { game: gameMessage(game) };
    const [{ position, rules, state, canFinish }, { moves }] = await Promise.all([
      this.#server.call("ValidateGame", request, signal),
      this.#server.call("ListLegalMoves", request, signal),
    ]);
    const mark = game.marks.get(game.at);
    const note = facts.note ?? (mark && noteOn(mark, game.at, position));
    this.#enter({
      ...facts,
      game,
      position,
      rules,
      state,
      canFinish,
      note,
      choices: moves.map((move) => ({ move })),
    });
    return this.view;
  }

  /** Shows why something failed. Anything but a refusal or a withdrawn request is a bug. */
  report = (error) => {
    if (error instanceof Refusal) this.view.tell(sentence(error.message), "bad");
    else if (error.name !== "AbortError") reportError(error);
  };

  #enter(facts) {
    this.view?.leave();
    this.view = new View(this.#server, () => this.dispatchEvent(new Event("change")), facts);
    this.dispatchEvent(new Event("arrive"));
    this.dispatchEvent(new Event("change"));
  }
}
