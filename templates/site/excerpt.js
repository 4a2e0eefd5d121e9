// Cutting a log down to what fits in an address.
import { MASK, mask } from "./mask.js";

/** @typedef {import("./output.js").Line} Line */

const MAX_LINE_CHARS = 300;
const ERRORS_AT_EACH_END = 5;
const CONTEXT_LINES = 5;
const GAP = "[…]";

/**
 * A text with its secrets masked. If that does not fit, its errors with as many lines around them as do.
 * @param {string} text
 * @param {Line[]} errors
 * @param {(text: string) => boolean} fits
 * @returns {{text: string, isMasked: boolean, isCut: boolean}}
 */
export function excerpt(text, errors, fits) {
  const masked = mask(text);
  const isMasked = masked !== text;
  if (fits(masked)) return { text: masked, isMasked, isCut: false };

  const lines = masked.trimEnd().split("\n");
  const outermost = errors.length > 2 * ERRORS_AT_EACH_END ? [...errors.slice(0, ERRORS_AT_EACH_END), ...errors.slice(-ERRORS_AT_EACH_END)] : errors;
  for (const { number, text: error, role } of outermost) {
    // A marked error may be anywhere in a very long line. Of any other such line, the start is kept.
    const isLong = lines[number - 1]?.length > MAX_LINE_CHARS;
    if (isLong && role === "error" && !lines[number - 1].includes(MASK)) lines[number - 1] = mask(error);
  }
  const centres = outermost.length ? outermost.map((line) => line.number - 1) : [lines.length - 1];
  /** @type {Set<number>} */
  let chosen = new Set();
  for (let distance = 0; distance <= CONTEXT_LINES; distance++) {
    for (const index of centres.flatMap((centre) => [centre + distance, centre - distance])) {
      const more = new Set([...chosen, index]);
      if (index in lines && fits(joined(lines, more))) chosen = more;
    }
  }
  return { text: joined(lines, chosen), isMasked, isCut: true };
}

/** The chosen lines in order, with a mark for each gap between them. @param {string[]} lines @param {Set<number>} chosen @returns {string} */
function joined(lines, chosen) {
  const kept = [...chosen].sort((a, b) => a - b).flatMap((index, position) => {
    const line = lines[index].length > MAX_LINE_CHARS ? lines[index].slice(0, MAX_LINE_CHARS) + GAP : lines[index];
    return position > 0 && !chosen.has(index - 1) ? [GAP, line] : [line];
  });
  return kept.join("\n");
}
