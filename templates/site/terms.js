// Text to the terms that BM25 counts. See src/search/tokens.rs and query.rs, which this follows.
import { SPACELESS, fold } from "./signature.js";
import { stem } from "./stem.js";

/** @typedef {{weak_word: number, identifier: number, repetition: number, max_repeats: number}} TermScoring */

const LETTER = "[\\p{Alphabetic}\\p{N}_]";
const WORD = new RegExp(`(?:(?=[${SPACELESS}])${LETTER})+|(?:(?![${SPACELESS}])${LETTER})+`, "gu");
const STARTS_SPACELESS = new RegExp(`^[${SPACELESS}]`, "u");
const PART_BOUNDARY = /(?<=\p{Lowercase})(?=\p{Uppercase})|(?<=\p{Uppercase})(?=\p{Uppercase}(?!s)\p{Lowercase})/gu;

/**
 * What each term of a query counts for, in the order of first use.
 * @param {import("./output.js").Passage[]} passages
 * @param {Set<string>} stopWords
 * @param {TermScoring} scoring
 * @returns {Map<string, number>}
 */
export function weighTerms(passages, stopWords, scoring) {
  /** @type {Map<string, {weight: number, count: number}>} */
  const found = new Map();
  for (const { text, isPeripheral } of passages) {
    for (const [word, isPath] of words(fold(text))) {
      const isWeak = isPath || isPeripheral;
      const own = terms(word, stopWords);
      const share = Math.min(1, scoring.identifier / own.length) * (isWeak ? scoring.weak_word : 1);
      for (const term of own) {
        const { weight, count } = found.get(term) ?? { weight: 0, count: 0 };
        found.set(term, { weight: Math.max(weight, share), count: count + Number(!isWeak) });
      }
    }
  }
  const weights = new Map();
  for (const [term, { weight, count }] of found) {
    const repeats = Math.min(scoring.max_repeats, Math.max(1, count));
    weights.set(term, weight * (1 + scoring.repetition * Math.log(repeats)));
  }
  return weights;
}

/** Each word, and whether it is part of a path. @param {string} text @returns {Generator<[string, boolean]>} */
function* words(text) {
  for (const chunk of text.split(/[ \t\r\n\f]+/)) {
    const isPath = /^["'`([<]*(?:[/~]|\.\.?\/)/.test(chunk) || chunk.includes(":\\") || chunk.split("/").length > 2;
    let isFirst = true;
    for (const { 0: word, index } of chunk.matchAll(WORD)) {
      if (!isVolatile(word, !isFirst && ".:-,#".includes(chunk[index - 1]))) yield [word, isPath];
      isFirst = false;
    }
  }
}

/** @param {string} word @param {boolean} isInNumber @returns {boolean} */
function isVolatile(word, isInNumber) {
  const { length } = [...word];
  const digits = word.replace(/[^0-9]/g, "").length;
  if (digits === 0) return /^\w{61,}$/.test(word);
  if (digits === length) return digits !== 3 || isInNumber;
  return /^[0-9]|^[0-9a-fA-F]{7,}$/.test(word) || digits > 5 || length > 40 || (length > 14 && digits > 2);
}

/** @param {string} word @param {Set<string>} stopWords @returns {string[]} */
function terms(word, stopWords) {
  if (STARTS_SPACELESS.test(word)) return word.length === 1 ? [word] : [...word.slice(1)].map((second, at) => word[at] + second);
  const parts = word.replace(PART_BOUNDARY, "_").toLowerCase().split("_").filter(Boolean);
  const whole = parts.length > 1 ? [parts.join("")] : [];
  const kept = [...whole, ...parts.filter((part) => !stopWords.has(part))];
  return kept.map((part) => (/^[a-z]+$/.test(part) ? stem(part) : part));
}
