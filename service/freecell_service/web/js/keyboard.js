// Moves typed in their notation, and the keys for commands.

const COMMANDS = {
  arrowleft: "undo",
  arrowright: "redo",
  home: "first",
  end: "last",
  backspace: "mainLine",
  escape: "cancel",
  i: "hint",
  s: "solve",
  r: "review",
  p: "replay",
  n: "newGame",
  "?": "help",
};
const REACH = { arrowup: 1, arrowdown: -1 };
const MODIFIERS = ["Shift", "CapsLock", "Control", "Alt", "AltGraph", "Meta"];
const WHOLE_ENDING = /^(v.|:(10.|(?!10)..))$/;

/** `mayHold` says whether a card is held, or may be by the key's turn. If not, the arrows scroll the page. */
export function listenToKeyboard(run, mayHold) {
  let typed = ""; // the last key, if it was a part of a move
  let ending = ""; // what has come so far of a move's card or count, such as ":2c" or "v3"

  addEventListener("pointerdown", breakOff);
  addEventListener("keydown", (event) => {
    if (event.altKey || MODIFIERS.includes(event.key)) return;
    if (event.target.matches("header input") || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    const isControl = event.ctrlKey || event.metaKey;
    if (!isControl && takeForMove(key, event.repeat)) return event.preventDefault();
    breakOff();
    const command = isControl ? key === "z" && [event.shiftKey ? "redo" : "undo"] : commandFor(key);
    if (!command) return;
    event.preventDefault();
    run(...command);
  });

  /** Within typed moves, Space must not press the button that has the focus. */
  function takeForMove(key, isHeldDown) {
    const isGap = (typed && " ,-".includes(key)) || (typed === "1" && key === "enter");
    if (ending ? key.length === 1 : key === ":" || key === "v") {
      ending += key;
      if (WHOLE_ENDING.test(ending)) breakOff();
    } else if (isGap) run("type", " ");
    else if (!/^[\da-z]$/.test(key) || COMMANDS[key]) return false;
    else if (!isHeldDown) run("type", key);
    typed = key;
    return true;
  }

  function breakOff() {
    if (ending) run("amend", ending);
    typed = ending = "";
  }

  function commandFor(key) {
    if (REACH[key]) return mayHold() && ["reach", REACH[key]];
    return COMMANDS[key] && [COMMANDS[key]];
  }
}
