// Calls the service as plain JSON. Every call is safe to repeat, so one waits out an outage or a missing key.

const SERVICE = "freecell.v1.FreeCellService";
const KEY_ITEM = "freecell-key";
const QUICK_CALLS = ["GetServerInfo", "ValidateGame", "ValidateMove", "ListLegalMoves"];
const QUICK_MS = 10_000;
const SEARCH_MS = 90_000;
const GRACE_MS = 2_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4_000;

/** A "no" whose message is fit to show. */
export class Refusal extends Error {}

export class Server {
  #calls = new Set();
  #askForKey;
  #onStatus;

  /**
   * @param {(wasRefused: boolean) => Promise<string>} askForKey
   * @param {(status: "idle" | "waiting" | "busy" | "gone") => void} onStatus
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
    this.#onStatus(["gone", "busy", "waiting"].find((status) => statuses.includes(status)) ?? "idle");
  }
}

/** One attempt. It gives an answer, a refusal, or the status in which to try again. */
async function post(method, request, key, signal) {
  const timeout = QUICK_CALLS.includes(method) ? QUICK_MS : SEARCH_MS;
  const options = {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "connect-timeout-ms": timeout,
      ...(key && { authorization: `Bearer ${key}` }),
    },
    body: JSON.stringify(request),
    signal: AbortSignal.any([signal, AbortSignal.timeout(timeout + GRACE_MS)]),
  };
  let response, body;
  try {
    response = await fetch(`${SERVICE}/${method}`, options);
    body = await response.json();
  } catch {
    return { status: "gone" }; // No answer, or a proxy's page in its place.
  }
  if (response.ok) return { answer: body };
  if (body.code === "unavailable") return { status: "gone" };
  if (body.code === "unauthenticated") return { status: "locked" };
  if (response.headers.get("freecell-error-reason") === "SOLVER_BUSY") return { status: "busy" };
  const field = response.headers.get("freecell-error-field");
  return { refusal: new Refusal(field ? body.message.replace(`${field}: `, "") : body.message) };
}
