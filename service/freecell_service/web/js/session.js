// The position on show, and the ways to get to another.
//
// All that is known about a position is in its view, and every question about it is asked through that view. Leaving
// the position aborts its questions and drops the view, so a late answer has nowhere to go.

import { gameMessage, played, steppedTo } from "./game.js";
import { Refusal } from "./server.js";
import { sentence } from "./words.js";

class View {
  game; // undefined if there is none to show
  isOpening; // whether the game, or its line, is another than the last view's
  lastMove; // the player's move that led here, if one did
  position;
  state;
  canFinish;
  choices = []; // { move, verdict } for each legal move; the verdicts come later
  verdict;
  stopReason;
  note; // { text, tone, arrows }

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
  ask(method, request, topic = method) {
    this.#questions.get(topic)?.abort();
    this.#questions.set(topic, new AbortController());
    const signal = AbortSignal.any([this.signal, this.#questions.get(topic).signal]);
    return this.#server.call(method, { game: gameMessage(this.game), ...request }, signal);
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
  #queue = Promise.resolve();

  constructor(server) {
    super();
    this.#server = server;
    this.#enter({});
  }

  /** Shows another game, or another line of this one, and returns its view. The signal withdraws the request. */
  open(game, signal) {
    return this.#inTurn(async () => {
      let note;
      const whole = { game: gameMessage(steppedTo(game, Infinity)) };
      const { legal, movesPlayed, violation } = await this.#server.call("ValidateGame", whole, signal);
      if (!legal) {
        game = steppedTo({ ...game, line: game.line.slice(0, movesPlayed) }, game.at);
        note = { text: `The game stops before move ${movesPlayed + 1}. ${violation.message}`, tone: "bad" };
      } else if (movesPlayed !== game.line.length) {
        throw new Refusal("write each move as one word, such as 3a");
      }
      await this.#show(game, { note, isOpening: true }, signal);
      return this.view;
    });
  }

  close(note) {
    return this.#inTurn(() => this.#enter({ note }));
  }

  /** Plays the move, or tells why it is illegal. */
  play({ source, destination, card }) {
    return this.#inTurn(async (view) => {
      const { legal, move, violation } = await view.ask("ValidateMove", {
        move: { source, destination, card },
      });
      if (legal) await this.#show(played(view.game, move.notation), { lastMove: move });
      else view.tell(violation.message, "bad");
    });
  }

  /** Goes along the line. `where` is given the number of moves played, and returns the number wanted. */
  step(where) {
    return this.#inTurn(async ({ game }) => {
      const wanted = game && steppedTo(game, where(game.at));
      if (wanted?.at !== game?.at) await this.#show(wanted);
    });
  }

  /** Shows why something failed. Anything but a refusal or a withdrawn request is a bug. */
  report = (error) => {
    if (error instanceof Refusal) this.view.tell(sentence(error.message), "bad");
    else if (error.name !== "AbortError") reportError(error);
  };

  /** Changes wait for each other, so that each of a quick typist's moves meets the position that it was meant for. */
  #inTurn(change) {
    const done = this.#queue.then(() => change(this.view));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #show(game, facts, signal) {
    const request = { game: gameMessage(game) };
    const [{ position, state, canFinish }, { moves }] = await Promise.all([
      this.#server.call("ValidateGame", request, signal),
      this.#server.call("ListLegalMoves", request, signal),
    ]);
    this.#enter({ ...facts, game, position, state, canFinish, choices: moves.map((move) => ({ move })) });
  }

  #enter(facts) {
    this.view?.leave();
    this.view = new View(this.#server, () => this.dispatchEvent(new Event("change")), facts);
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("arrive"));
  }
}
