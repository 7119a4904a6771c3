// Moves by tapping and by dragging, with a mouse, a finger or a pen.

const DRAG_PIXELS = 6;

export function listenToPointer(table, run) {
  table.element.addEventListener("click", ({ target }) =>
    run("tap", { ...target.closest("[data-pile]")?.dataset }),
  );
  table.element.addEventListener("pointerdown", (event) => {
    const card = event.target.closest(".card");
    if (card && event.isPrimary && event.button === 0) follow(event, card, table, run);
  });
}

/** Follows a press on a card, which becomes a drag once it has gone far enough. */
function follow(press, card, table, run) {
  const held = { source: card.dataset.pile, card: card.dataset.card };
  const following = new AbortController();
  const on = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && listener(event), following);
  let dragged = [];

  on("pointermove", ({ clientX, clientY }) => {
    const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
    if (!dragged.length && Math.hypot(dx, dy) > DRAG_PIXELS) {
      table.element.setPointerCapture(press.pointerId); // The click that follows is then not a tap on the card.
      run("take", held);
      dragged = table.elementsLiftedWith(card);
    }
    for (const { style, classList } of dragged) {
      style.setProperty("--dx", `${dx}px`);
      style.setProperty("--dy", `${dy}px`);
      classList.add("dragged");
    }
  });

  const end = async ({ type }) => {
    following.abort();
    if (!dragged.length) return;
    const pile = type === "pointerup" && pileUnder(card, table);
    if (pile && pile.id !== held.source)
      await run("play", { ...held, destination: pile.id }); // The cards wait where they were dropped.
    else run("release");
    for (const { classList } of dragged) classList.remove("dragged");
  };
  on("pointerup", end);
  on("pointercancel", end);
}

function pileUnder(card, table) {
  const [box, felt] = [card.getBoundingClientRect(), table.element.getBoundingClientRect()];
  return table.layout.pileAt(box.x + box.width / 2 - felt.x, box.y + box.height / 2 - felt.y);
}
