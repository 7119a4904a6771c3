// Moves typed as the piles' labels, and the keys for commands.

import { pilesOf } from "./piles.js";

const COMMANDS = {
  arrowleft: "undo",
  arrowright: "redo",
  home: "first",
  end: "last",
  i: "hint",
  s: "solve",
  p: "replay",
  n: "newGame",
  "?": "help",
};

export function listenToKeyboard(session, hand, run) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.target.closest("input") || document.querySelector("dialog[open], main[inert]"))
      return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });

  function actionFor(event) {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) return key === "z" && (() => run(event.shiftKey ? "redo" : "undo"));
    if (COMMANDS[key]) return () => run(COMMANDS[key]);

    const { position } = session.view;
    const pile = position && pilesOf(position).find(({ symbol }) => symbol.at(-1) === key);
    if (pile) return !event.repeat && (() => hand.touch(pile.id));

    const whileHolding = {
      arrowup: () => hand.reach(1),
      arrowdown: () => hand.reach(-1),
      escape: () => hand.release(),
    };
    return hand.source && whileHolding[key];
  }
}
