// @ts-check
// The rules that a game can have. The link, the New game dialog and the heading are all made from this table.
//
// A game's `rules` is the service's own `Rules` message. A field that is left out has the value of the app, the
// board or the variant, which only the server knows.

/**
 * @typedef {string | number | boolean} Value
 * @typedef {Record<string, Value | undefined>} Rules
 * @typedef {{ word: string, value: Value, title: string }} Option `word` stands for it in a link.
 * @typedef {{ field: string, word: string, label: string, options?: Option[] }} Rule Without options, it is a count.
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
  { field: "columns", word: "columns", label: "Columns" },
  { field: "freeCells", word: "cells", label: "Cells" },
];

/** @type {Rule[]} */
export const HOUSE_RULES = [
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
    if (word) rules[rule.field] = rule.options?.find((option) => option.word === word)?.value ?? Number(word);
  }
  return rules;
}

/**
 * Whether its deals have scores.
 * @param {Rules} rules
 */
export const isStandard = ({ variant = FREECELL, columns = 8, freeCells = 4 }) =>
  variant === FREECELL && columns === 8 && freeCells === 4;
