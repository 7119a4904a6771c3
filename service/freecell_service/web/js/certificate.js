// @ts-check
// What to call a certificate's file, and how to check it.

const SLOW_OUTLINES = 200_000;
const CHECKERS_LIMIT = 3_000_000; // the default of `freecell verify --max-outlines`
// A check can take over three times the server's estimate, and a limit that it never reaches costs nothing.
const MARGIN = 10;
const MILLION = 1_000_000;

/**
 * The name ends in a hash of the text (FNV-1a), so each position and set of rules has its own.
 * @param {{ deal?: string, at: number }} game
 * @param {string} certificate
 */
export function fileNameOf({ deal = "board", at }, certificate) {
  let hash = 0x811c9dc5;
  for (const character of certificate) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return `loss-${deal}${at ? `-move-${at}` : ""}-${(hash >>> 0).toString(36)}.txt`;
}

/**
 * @param {string} name
 * @param {number} outlines
 */
export function howToCheck(name, outlines) {
  const limit = Math.ceil((MARGIN * outlines) / MILLION) * MILLION;
  const command = `freecell verify ${limit > CHECKERS_LIMIT ? `--max-outlines ${limit} ` : ""}${name}`;
  return `Check it without this server${outlines > SLOW_OUTLINES ? ", which may take minutes" : ""}: ${command}`;
}
