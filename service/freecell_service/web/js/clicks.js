// @ts-check
// Makes a click do what it was aimed at, once, although the page changes under the pointer.

/**
 * The second half of a double click is ignored if it is on a button, or on whatever the first half uncovered. An
 * element with `data-repeats` takes every click that begins and goes on inside it.
 */
export function ignoreSecondClicks() {
  /** @type {Element | undefined} */
  let first;
  /** @param {MouseEvent} event */
  const guard = (event) => {
    const target = /** @type {Element} */ (event.target);
    const repeater = target.closest("[data-repeats]");
    if (event.detail < 2) first = repeater ?? target;
    else if (repeater ? repeater !== first : target !== first || target.closest("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("mousedown", guard, true);
  addEventListener("click", guard, true);
}

/**
 * Returns `draw`, put off while the pointer is pressed in the panel: a button that is replaced then gets no click.
 * @param {HTMLElement} panel
 * @param {() => void} draw
 */
export function betweenClicks(panel, draw) {
  let isPressed = false;
  panel.addEventListener("pointerdown", ({ button }) => {
    isPressed = button === 0;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (isPressed) setTimeout(draw); // after the click
      isPressed = false;
    });
  }
  return () => isPressed || draw();
}
