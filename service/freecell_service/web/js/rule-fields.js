// @ts-check
// The fields of the New game dialog that hold the rules.

import { html } from "./dom.js";
import { GAME_RULES, HOUSE_RULES, RULES, rulesFrom, wordIn } from "./rules.js";

export class RuleFields {
  /** @type {Map<import("./rules.js").Rule, HTMLInputElement>} */
  #controls = new Map(RULES.map((rule) => [rule, controlFor(rule)]));
  #houseRules;
  /** @type {Set<HTMLInputElement>} Those that still hold the last game's value, which the user has not chosen. */
  #inherited = new Set();

  /**
   * @param {HTMLElement} game where the game's own fields go
   * @param {HTMLDetailsElement} houseRules where the others go
   */
  constructor(game, houseRules) {
    this.#houseRules = houseRules;
    for (const [rule, control] of this.#controls) {
      const parent = GAME_RULES.includes(rule) ? game : houseRules.lastElementChild;
      const label = html("label", { for: control.id }, rule.label);
      parent?.append(html("div", { class: rule.options ? "wide" : undefined }, label, control));
      control.addEventListener("input", () => this.#inherited.delete(control));
    }
    this.#resetWith(
      "variant",
      GAME_RULES.filter(({ options }) => !options),
    );
    this.#resetWith("app", HOUSE_RULES);
  }

  get rules() {
    return rulesFrom((rule) => this.#controls.get(rule)?.value);
  }

  set rules(rules) {
    for (const [rule, control] of this.#controls) control.value = wordIn(rule, rules);
    this.#inherited = new Set(this.#controls.values());
    this.#houseRules.open = HOUSE_RULES.some((rule) => wordIn(rule, rules));
  }

  clearInherited() {
    for (const control of this.#inherited) control.value = "";
  }

  /**
   * Choosing another value for the field clears the rules that it gives values to.
   * @param {string} field
   * @param {import("./rules.js").Rule[]} given
   */
  #resetWith(field, given) {
    document.getElementById(`rule-${field}`)?.addEventListener("change", () => {
      for (const [rule, control] of this.#controls) if (given.includes(rule)) control.value = "";
    });
  }
}

/** @param {import("./rules.js").Rule} rule */
function controlFor({ field, options }) {
  const id = `rule-${field}`;
  if (!options) return html("input", { id, type: "number", min: 0, max: 99, placeholder: "Usual" });
  const unset = { word: "", title: field === "app" ? "None" : "Usual" };
  const items = [unset, ...options].map(({ word, title }) => html("option", { value: word }, title));
  return html("select", { id }, ...items);
}
