// Names the game, in the header and in the browser's tab.

import { byId, setText } from "./dom.js";
import { gameMessage, steppedTo } from "./game.js";
import { GAME_RULES, HOUSE_RULES, isStandard, optionIn } from "./rules.js";
import { counted, titleOf } from "./words.js";

const APP = GAME_RULES.find(({ field }) => field === "app");
const RATING_BUDGET = { timeLimit: "3s" };

export class Heading {
  #server;
  #shown;
  #rating;

  constructor(server) {
    this.#server = server;
  }

  async draw({ game, position }) {
    const [title, facts] = game ? describe(game, position) : ["FreeCell", []];
    if (this.#shown === String([title, facts])) return;
    this.#shown = String([title, facts]);
    document.title = `${title} · analysis board`;
    setText(byId("title"), title);
    setText(byId("subtitle"), facts.join(" · "));

    this.#rating?.abort();
    if (!game?.deal || !isStandard(game.rules)) return;
    this.#rating = new AbortController();
    const request = { game: gameMessage(steppedTo(game, 0)), budget: RATING_BUDGET };
    const { score } = await this.#server.call("RateDeal", request, this.#rating.signal);
    if (score) setText(byId("subtitle"), [`Score ${score} of 100`, ...facts].join(" · "));
  }
}

function describe({ deal, rules }, { columns, cells }) {
  const title = `${titleOf(rules.variant)}${deal ? ` #${deal}` : ", pasted board"}`;
  const facts = [
    counted(columns.length, "column"),
    counted(cells.length, "cell"),
    optionIn(APP, rules) && `${optionIn(APP, rules).title}’s rules`,
    ...HOUSE_RULES.map((rule) => optionIn(rule, rules) && `${rule.label}: ${optionIn(rule, rules).title}`),
  ];
  return [title, facts.filter(Boolean)];
}
