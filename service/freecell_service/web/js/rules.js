// @ts-check
// The rules that a game can have. The link, the New game dialog and the heading are all made from this table.
//
// A game's `rules` are the fields of the service's `Rules` message, but with the goal as text and its limit beside it.
// A field that is left out has the value of the app, the board or the variant, which only the server knows.

import { readGoal } from "./goals.js";

/**
 * @typedef {string | number | boolean} Value
 * @typedef {Record<string, Value | undefined>} Rules
 * @typedef {{ word: string, value: Value, title: string }} Option `word` stands for it in a link.
 *
 * A rule without options has the `form` of its value. That is a count, unless the rule has `examples` of a text.
 * @typedef {{ field: string, word: string, label: string, options?: Option[], form?: RegExp, examples?: string[] }} Rule
 */

const FREECELL = "VARIANT_FREECELL";

/** @type {(prefix: string, titles: Record<string, string>) => Option[]} */
const enumerated = (prefix, titles) =>
  Object.entries(titles).map(([word, title]) => ({ word, title, value: `${prefix}_${word.toUpperCase()}` }));

const ON_OR_OFF = [
  { word: "on", value: true, title: "Yes" },
  { word: "off", value: false, title: "No" },
];

export const VARIANTS = enumerated("VARIANT", {
  freecell: "FreeCell",
  bakers_game: "Baker’s Game",
  bakers_game_kings_only: "Baker’s Game, kings only",
  eight_off: "Eight Off",
  seahaven_towers: "Seahaven Towers",
  forecell: "ForeCell",
  challenge: "Challenge FreeCell",
  super_challenge: "Super Challenge FreeCell",
  beleaguered_castle: "Beleaguered Castle",
  streets_and_alleys: "Streets and Alleys",
  bakers_dozen: "Baker’s Dozen",
});

/** @type {Rule[]} */
export const GAME_RULES = [
  { field: "variant", word: "variant", label: "Variant", options: VARIANTS },
  {
    field: "app",
    word: "app",
    label: "App",
    options: enumerated("APP", { pysolfc: "PySolFC", kpatience: "KPatience", aisleriot: "Aisleriot" }),
  },
  { field: "columns", word: "columns", label: "Columns", form: /^\d{1,2}$/ },
  { field: "freeCells", word: "cells", label: "Cells", form: /^\d{1,2}$/ },
  {
    field: "goal",
    word: "goal",
    label: "Goal",
    form: /^.{1,300}$/,
    examples: ["4 aces", "3 nines", "5 hearts", "30 cards", "KS QH", "1 of KS QH", "all cards"],
  },
  { field: "within", word: "within", label: "Move limit", form: /^\d{1,10}$/ },
];

/** @type {Rule[]} */
export const HOUSE_RULES = [
  {
    field: "build",
    word: "build",
    label: "Build",
    options: enumerated("BUILD", {
      alternate_color: "Alternate colours",
      same_suit: "Same suit",
      any_suit: "Any suit",
    }),
  },
  {
    field: "fill",
    word: "fill",
    label: "Empty columns take",
    options: enumerated("FILL", { any_card: "Any card", king: "A king", none: "Nothing" }),
  },
  {
    field: "autoPlay",
    word: "autoplay",
    label: "Auto-play",
    options: [
      { word: "off", value: "AUTO_PLAY_NONE", title: "None" },
      { word: "on", value: "AUTO_PLAY_MICROSOFT", title: "Microsoft’s rule" },
      ...enumerated("AUTO_PLAY", { raymond: "Raymond’s rule", safe: "Either rule", all: "Every card" }),
    ],
  },
  {
    field: "autoPlayAtStart",
    word: "autoplay_at_start",
    label: "Auto-play at the start",
    options: ON_OR_OFF,
  },
  { field: "takeBack", word: "take_back", label: "Take cards back", options: ON_OR_OFF },
  { field: "unlimitedRuns", word: "unlimited_runs", label: "Unlimited runs", options: ON_OR_OFF },
  {
    field: "supermove",
    word: "supermove",
    label: "Longest run",
    options: enumerated("SUPERMOVE", {
      standard: "All that fits",
      free_cells_only: "Cells plus one",
      windows_xp: "As Windows XP",
      single_card: "One card",
    }),
  },
  {
    field: "emptyColumnMove",
    word: "empty_column_move",
    label: "To an empty column",
    options: enumerated("EMPTY_COLUMN_MOVE", {
      one_card: "One card",
      windows: "As Windows",
      longest_run: "The longest run",
    }),
  },
  {
    field: "numbering",
    word: "numbering",
    label: "Numbering",
    options: enumerated("NUMBERING", { microsoft: "Microsoft", pysolfc: "PySolFC", kpatience: "KPatience" }),
  },
];

export const RULES = [...GAME_RULES, ...HOUSE_RULES];

/** @type {(rule: Rule, rules: Rules) => Option | undefined} */
export const optionIn = (rule, rules) => rule.options?.find(({ value }) => value === rules[rule.field]);

/**
 * Whether a house rule has another value than in standard FreeCell.
 * @type {(rule: Rule, rules: Rules) => boolean}
 */
export const isUnusual = ({ field, options }, rules) =>
  options === ON_OR_OFF ? rules[field] === true : rules[field] !== options?.[0]?.value;

/**
 * The rule's value as a link or a form holds it, or "" if it is not set.
 * @type {(rule: Rule, rules: Rules) => string}
 */
export const wordIn = (rule, rules) => optionIn(rule, rules)?.word ?? String(rules[rule.field] ?? "");

/**
 * The opposite of `wordIn`, for all the rules. The words must be valid.
 * @param {(rule: Rule) => string | undefined} wordOf
 * @returns {Rules}
 */
export function rulesFrom(wordOf) {
  /** @type {Rules} */
  const rules = {};
  for (const rule of RULES) {
    const word = wordOf(rule);
    const option = rule.options?.find((each) => each.word === word);
    if (word) rules[rule.field] = option?.value ?? (rule.examples ? word : Number(word));
  }
  return rules;
}

/**
 * The service's `Rules` message. Throws a `Refusal` if the goal cannot be read.
 * @param {Rules} rules
 */
export function rulesMessage({ goal, within, ...rules }) {
  if (goal === undefined && within === undefined) return rules;
  return { ...rules, goal: { ...(goal ? readGoal(String(goal)) : {}), maxMoves: within } };
}

const STANDARD = {
  variant: FREECELL,
  columns: 8,
  freeCells: 4,
  build: "BUILD_ALTERNATE_COLOR",
  fill: "FILL_ANY_CARD",
  goal: undefined,
  within: undefined,
};

/**
 * Whether its deals have scores.
 * @param {Rules} rules
 */
export const isStandard = (rules) =>
  Object.entries(STANDARD).every(([field, value]) => (rules[field] ?? value) === value);
