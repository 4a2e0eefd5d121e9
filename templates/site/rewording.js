// Recognising an error that its entry retells. See src/matcher/rewording.rs, which this follows.
import { WEIGHTS } from "./signature.js";

/** @typedef {import("./signature.js").Token} Token */

const MIN_SHARE = 0.75;
const MIN_DISTINCTIVE = 3;
const STEM = /^\p{ASCII}{6}/u;
const DISTINCTIVE = new Set(["word", "name", "class", "file"]);

/**
 * Whether a line has most of a symptom's words, and all that cannot be put another way.
 * @param {Token[]} terms
 * @param {Token[]} line
 * @param {import("./grammar.js").Grammar} grammar
 * @returns {boolean}
 */
export function rewords(terms, line, grammar) {
  /** @param {Token} token @returns {boolean} */
  const isNegation = (token) => grammar.words.negations.has(token.text);
  if (line.some(isNegation) && !terms.some((term) => isNegation(term) || term.kind === "class")) return false;
  const seen = new Set();
  let total = 0;
  let agreeing = 0;
  let distinctive = 0;
  for (const term of terms) {
    if (term.kind === "filler" || term.kind === "slot" || seen.has(term.key)) continue;
    seen.add(term.key);
    const isPresent = isNegation(term) ? line.some(isNegation) : has(line, term);
    const weight = isPresent && term.kind === "file" ? WEIGHTS.name : term.weight;
    const isLiteral = isNegation(term) || (term.kind !== "word" && term.kind !== "common");
    if (!isPresent && weight > 0 && isLiteral) return false;
    total += weight;
    if (isPresent) agreeing += weight;
    if (isPresent && DISTINCTIVE.has(term.kind)) distinctive += 1;
  }
  return distinctive >= MIN_DISTINCTIVE && agreeing / total >= MIN_SHARE;
}

/** Whether a line has a token anywhere, in any of its forms. @param {Token[]} line @param {Token} wanted @returns {boolean} */
export function has(line, wanted) {
  const stem = wanted.kind === "word" ? wanted.text.match(STEM)?.[0] : undefined;
  const [, first, second] = wanted.key.match(/^([^_]*)_(.*)$/) ?? [];
  return line.some(
    (token, position) =>
      token.key === wanted.key ||
      (stem !== undefined && token.kind === "word" && token.text.startsWith(stem)) ||
      (token.text === first && line[position + 1]?.key === second),
  );
}
