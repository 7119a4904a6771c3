// Names the game, in the header and in the browser's tab.

import { byId, setText } from "./dom.js";
import { gameMessage, steppedTo } from "./game.js";
import { GAME_RULES, HOUSE_RULES, isStandard, isUnusual, optionIn } from "./rules.js";
import { counted, titleOf } from "./words.js";

const APP = GAME_RULES.find(({ field }) => field === "app");
const LONG_NUMBER = 12; // digits; a phone needs smaller type to keep more on one line
const RATING_BUDGET = { timeLimit: "3s" };

export class Heading {
  #server;
  #shown;
  #rating;

  constructor(server) {
    this.#server = server;
  }

  async draw({ game, rules }) {
    const [title, facts] = game ? describe(game, rules) : ["FreeCell", []];
    const hasScore = game?.deal && isStandard(game.rules);
    if (this.#shown === String([title, facts, hasScore])) return;
    this.#shown = String([title, facts, hasScore]);
    document.title = `${title} · analysis board`;
    setText(byId("title"), title);
    byId("title").classList.toggle("long", game?.deal?.length > LONG_NUMBER);
    setText(byId("subtitle"), facts.join(" · "));

    this.#rating?.abort();
    if (!hasScore) return;
    this.#rating = new AbortController();
    const request = { game: gameMessage(steppedTo(game, 0)), budget: RATING_BUDGET };
    const { score } = await this.#server.call("RateDeal", request, this.#rating.signal);
    if (score) setText(byId("subtitle"), [`Score ${score} of 100`, ...facts].join(" · "));
  }
}

function describe({ deal, rules: chosen }, rules) {
  const title = `${titleOf(rules.variant)}${deal ? ` #${deal}` : ", pasted board"}`;
  const facts = [
    counted(rules.columns, "column"),
    counted(rules.freeCells, "cell"),
    optionIn(APP, chosen) && `${optionIn(APP, chosen).title}’s rules`,
    ...HOUSE_RULES.filter((rule) => optionIn(rule, chosen) || isUnusual(rule, rules)).map(
      (rule) => `${rule.label}: ${optionIn(rule, rules).title}`,
    ),
  ];
  return [title, facts.filter(Boolean)];
}
