// What the player sees of the connection: that the page is waiting, that the server is gone, or that it needs a key.

import { byId, setText } from "./dom.js";

const OUTAGES = {
  gone: "The server is not answering. Your moves will be played when it is back.",
  failing: "The server answered with an error. Trying again…",
  busy: "The server is busy. Trying again…",
};

let asking;

export function showStatus(status) {
  byId("waiting").hidden = status === "idle";
  byId("outage").togglePopover(status in OUTAGES); // A popover shows above an open dialog.
  setText(byId("outage"), OUTAGES[status] ?? "");
}

/** Calls that are refused together share one question. */
export function askForKey(wasRefused) {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key");
    const form = dialog.querySelector("form");
    form.reset();
    setText(form.querySelector("[role=alert]"), wasRefused ? "The server does not know that key." : "");
    dialog.onclose = () => {
      asking = undefined;
      resolve(form.checkValidity() ? form.elements.key.value.trim() : "");
    };
    dialog.showModal();
  });
  return asking;
}
