// Moves by tapping and by dragging, with a mouse, a finger or a pen.

const DRAG_PIXELS = 6;

export function listenToPointer(table, hand) {
  table.element.addEventListener("click", (event) => tap(event, table, hand));
  table.element.addEventListener("pointerdown", (event) => {
    const card = event.target.closest(".card");
    if (card && event.isPrimary && event.button === 0) follow(event, card, table, hand);
  });
}

function tap({ target }, table, hand) {
  const { pile: id, card } = target.closest("[data-pile]")?.dataset ?? {};
  const pile = table.layout?.piles.find((pile) => pile.id === id);
  if (!pile || !(hand.source || pile.cards.length)) hand.release();
  // A column's last card stands for the column, so that a run can be moved without aiming at its head.
  else hand.touch(id, pile.kind !== "home" && card === pile.cards.at(-1) ? undefined : card);
}

/** Follows a press on a card, which becomes a drag once it has gone far enough. */
function follow(press, card, table, hand) {
  const following = new AbortController();
  const on = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && listener(event), following);
  let dragged = [];

  on("pointermove", ({ clientX, clientY }) => {
    const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
    if (!dragged.length && Math.hypot(dx, dy) > DRAG_PIXELS) {
      table.element.setPointerCapture(press.pointerId); // The click that follows is then not a tap on the card.
      hand.take(card.dataset.pile, card.dataset.card);
      dragged = hand.cards.map((name) => table.cardElement(name));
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
    const pile = type === "pointerup" && hand.source && pileUnder(card, table);
    if (pile && pile.id !== hand.source)
      await hand.putOn(pile.id); // The cards wait where they were dropped.
    else hand.release();
    for (const { classList } of dragged) classList.remove("dragged");
  };
  on("pointerup", end);
  on("pointercancel", end);
}

function pileUnder(card, table) {
  const [box, felt] = [card.getBoundingClientRect(), table.element.getBoundingClientRect()];
  return table.layout.pileAt(box.x + box.width / 2 - felt.x, box.y + box.height / 2 - felt.y);
}
