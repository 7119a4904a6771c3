// @ts-check
// The fields of the New game dialog that hold the rules.

import { html } from "./dom.js";
import { GAME_RULES, HOUSE_RULES, RULES, rulesFrom, wordIn } from "./rules.js";

const VARIANTS_OWN = ["columns", "freeCells", "build", "fill", "supermove"];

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
      parent?.append(html("div", {}, label, control, ...examplesFor(rule)));
      control.addEventListener("input", () => {
        this.#inherited.delete(control);
        if (rule.field === "variant") this.clearInherited(VARIANTS_OWN);
      });
    }
  }

  get rules() {
    return rulesFrom((rule) => this.#controls.get(rule)?.value.trim());
  }

  set rules(rules) {
    for (const [rule, control] of this.#controls) control.value = wordIn(rule, rules);
    this.#inherited = new Set(this.#controls.values());
    this.#houseRules.open = HOUSE_RULES.some((rule) => wordIn(rule, rules));
  }

  /** @param {string[]} [fields] Default: all. */
  clearInherited(fields) {
    for (const [{ field }, control] of this.#controls) {
      if (this.#inherited.has(control) && (fields?.includes(field) ?? true)) control.value = "";
    }
  }
}

/** @param {import("./rules.js").Rule} rule */
function controlFor({ field, options, examples }) {
  const id = `rule-${field}`;
  if (examples) {
    const placeholder = `e.g. ${examples[0]}`;
    return html("input", { id, list: `${id}-examples`, placeholder, maxlength: 300, autocomplete: "off" });
  }
  const [max, placeholder] = field === "within" ? [2 ** 31 - 1, "None"] : [99, "Usual"];
  if (!options) return html("input", { id, type: "number", min: 0, max, placeholder });
  const unset = { word: "", title: field === "app" ? "None" : "Usual" };
  const items = [unset, ...options].map(({ word, title }) => html("option", { value: word }, title));
  return html("select", { id }, ...items);
}

/** @param {import("./rules.js").Rule} rule */
function examplesFor({ field, examples }) {
  const items = examples?.map((value) => html("option", { value }));
  return items ? [html("datalist", { id: `rule-${field}-examples` }, ...items)] : [];
}
