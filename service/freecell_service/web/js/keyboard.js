// Moves typed as the piles' labels, and the keys for commands.

const COMMANDS = {
  arrowleft: "undo",
  arrowright: "redo",
  home: "first",
  end: "last",
  escape: "release",
  i: "hint",
  s: "solve",
  r: "review",
  p: "replay",
  n: "newGame",
  "?": "help",
};
const REACH = { arrowup: 1, arrowdown: -1 };

/** `mayHold` says whether a card is held, or may be by the key's turn. If not, the arrows scroll the page. */
export function listenToKeyboard(run, mayHold) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.target.closest("input") || document.querySelector("dialog[open], main[inert]"))
      return;
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    run(...command);
  });

  function commandFor(event) {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) return key === "z" && [event.shiftKey ? "redo" : "undo"];
    if (COMMANDS[key]) return [COMMANDS[key]];
    if (REACH[key]) return mayHold() && ["reach", REACH[key]];
    return /^[\da-z]$/.test(key) && !event.repeat && ["type", key];
  }
}
