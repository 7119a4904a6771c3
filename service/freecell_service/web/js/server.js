// Calls the service as plain JSON. Every call is safe to repeat, so one waits out an outage or a missing key.

import { Refusal } from "./refusal.js";
import { inFormWords } from "./words.js";

const SERVICE = "freecell.v1.FreeCellService";
const KEY_ITEM = "freecell-key";
const QUICK_CALLS = ["GetServerInfo", "GetDeal", "ValidateGame", "ValidateMove", "ListLegalMoves"];
const QUICK_MS = 10_000;
const SEARCH_MS = 90_000;
const GRACE_MS = 2_000;
const PROBE_MS = 2_500;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4_000;

export class Server {
  #calls = new Set();
  #askForKey;
  #onStatus;

  /**
   * @param {(wasRefused: boolean) => Promise<string>} askForKey
   * @param {(status: "idle" | "waiting" | "busy" | "failing" | "gone") => void} onStatus
   */
  constructor(askForKey, onStatus) {
    this.#askForKey = askForKey;
    this.#onStatus = onStatus;
  }

  /** Rejects with a Refusal, or with the signal's reason: an aborted call never gives its answer. */
  async call(method, request, signal = new AbortController().signal) {
    const call = { status: "waiting" };
    this.#calls.add(call);
    try {
      for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
        this.#report();
        const key = sessionStorage.getItem(KEY_ITEM);
        const { status, answer, refusal } = await post(method, request, key, signal);
        signal.throwIfAborted();
        if (answer) return answer;
        if (refusal) throw refusal;
        call.status = status;
        this.#report();
        if (status === "locked") await this.#replaceKey(key);
        else await new Promise((resolve) => setTimeout(resolve, pause));
      }
    } finally {
      this.#calls.delete(call);
      this.#report();
    }
  }

  async #replaceKey(refused) {
    const isReplaced = sessionStorage.getItem(KEY_ITEM) !== refused;
    if (!isReplaced) sessionStorage.setItem(KEY_ITEM, await this.#askForKey(Boolean(refused)));
  }

  #report() {
    const statuses = [...this.#calls].map((call) => call.status);
    this.#onStatus(
      ["gone", "failing", "busy", "waiting"].find((status) => statuses.includes(status)) ?? "idle",
    );
  }
}

/** One attempt. It gives an answer, a refusal, or the status in which to try again. */
async function post(method, request, key, signal) {
  const timeout = QUICK_CALLS.includes(method) ? QUICK_MS : SEARCH_MS;
  const attempt = new AbortController();
  const options = {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "connect-timeout-ms": timeout,
      ...(key && { authorization: `Bearer ${key}` }),
    },
    body: JSON.stringify(request),
    signal: AbortSignal.any([signal, attempt.signal, AbortSignal.timeout(timeout + GRACE_MS)]),
  };
  let response, body;
  try {
    abortIfFrozen(attempt);
    response = await fetch(`${SERVICE}/${method}`, options);
    body = await response.json();
  } catch {
    return { status: "gone" }; // No answer, or a proxy's page in its place.
  } finally {
    attempt.abort();
  }
  return response.ok ? { answer: body } : readError(response, body);
}

/** Only the service's own "no" is final. Any other error may pass. */
function readError({ status, headers }, body) {
  const reason = headers.get("freecell-error-reason");
  if (reason === "UNAUTHENTICATED") return { status: "locked" };
  if (reason === "SOLVER_BUSY" || reason === "RATE_LIMITED") return { status: "busy" };
  if (!reason || status >= 500) return { status: status > 500 ? "gone" : "failing" };
  return { refusal: new Refusal(inFormWords(body.message, headers.get("freecell-error-field"))) };
}

/** A search may rightly take a minute. Meanwhile a live server still answers at /ready. */
async function abortIfFrozen(attempt) {
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
    if (attempt.signal.aborted) return;
    await fetch("ready", { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) }).catch(() =>
      attempt.abort(),
    );
  }
}
