// @ts-check
// The bm25 ranker of `pitfall search`, on the index that `pitfall build` wrote. Weights and patterns come with the data.
import { stem } from "./stem.js";

/**
 * @typedef {{id: string, title: string, unsafe: boolean, withdrawn: boolean, standing: ?string,
 *   phrases: [string, [string, number][]][]}} Entry
 * @typedef {{entry: Entry, replaces: ?Entry, strong: boolean, symptom: string}} Hit
 * @typedef {{share: number, weight: number, text: string}} Match
 */

const CJK = "\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\u0e00-\\u0e7f";
const LETTER = "[\\p{Alphabetic}\\p{N}_]";
const WORD = new RegExp(`(?:(?=[${CJK}])${LETTER})+|(?:(?![${CJK}])${LETTER})+`, "gu");
const SPACELESS = new RegExp(`^[${CJK}]`, "u");

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/** @param {string} name @returns {Promise<any>} */
async function load(name) {
  const request = loaded.get(name) ?? fetch(new URL(`../search/${name}.json`, import.meta.url)).then((answer) => answer.json());
  loaded.set(name, request);
  request.catch(() => loaded.delete(name));
  return request;
}

/** @param {string} word @param {boolean} inNumber @returns {boolean} */
function isVolatile(word, inNumber) {
  const digits = word.replace(/[^0-9]/g, "").length;
  if (digits === 0) return /^\w{61,}$/.test(word);
  if (digits === word.length) return digits !== 3 || inNumber;
  return /^[0-9]|^[0-9a-fA-F]{7,}$/.test(word) || digits > 5 || word.length > 40 || (word.length > 14 && digits > 2);
}

/** @param {string} query @param {Record<string, string>} patterns @returns {Generator<[string, boolean]>} each word, and whether it is weak */
function* words(query, patterns) {
  const [frame, pythonFrame] = [new RegExp(patterns.frame), new RegExp(patterns.python_frame)];
  let frameIndent = Infinity;
  for (const line of query.replace(new RegExp(patterns.colour, "g"), "").split(/\r?\n/)) {
    const indent = line.length - line.trimStart().length;
    if (pythonFrame.test(line)) frameIndent = indent;
    else if (indent <= frameIndent) frameIndent = Infinity;
    const isFrame = frameIndent !== Infinity || (line.length < 2000 && frame.test(line));
    for (const chunk of line.split(/[ \t\r\f]+/)) {
      const isPath = /^["'`([<]*(?:[/~]|\.\.?\/)/.test(chunk) || chunk.includes(":\\") || chunk.split("/").length > 2;
      let isFirst = true;
      for (const { 0: word, index = 0 } of chunk.matchAll(WORD)) {
        if (!isVolatile(word, !isFirst && ".:-,#".includes(chunk[index - 1]))) yield [word, isPath || isFrame];
        isFirst = false;
      }
    }
  }
}

/** @param {string} word @param {Set<string>} stopWords @returns {string[]} */
function terms(word, stopWords) {
  if (SPACELESS.test(word)) return word.length === 1 ? [word] : [...word.slice(1)].map((second, at) => word[at] + second);
  const parts = word.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s)\p{Ll})/gu, "_").toLowerCase().split("_").filter(Boolean);
  const kept = [...(parts.length > 1 ? [parts.join("")] : []), ...parts.filter((part) => !stopWords.has(part))];
  return kept.map((part) => (/^[a-z]+$/.test(part) ? stem(part) : part));
}

/** @param {Entry} entry @param {string[]} sequence @param {number} gapShare @returns {Match} the phrase that the query repeats best */
function symptomMatch(entry, sequence, gapShare) {
  let best = { share: 0, weight: 0, text: "" };
  for (const [text, phrase] of entry.phrases.filter(([, phrase]) => phrase.length)) {
    const total = phrase.reduce((sum, [, weight]) => sum + weight, 0);
    const row = new Array(phrase.length + 1).fill(0);
    let weight = 0;
    for (const word of sequence) {
      let diagonal = 0;
      phrase.forEach(([term, gain], at) => {
        const matched = term === word ? diagonal + gain : 0;
        diagonal = row[at + 1];
        row[at + 1] = Math.max(matched, diagonal - (gapShare * total) / phrase.length, row[at]);
      });
      weight = Math.max(weight, row[phrase.length]);
    }
    if ((weight / total) ** 2 * weight > best.share ** 2 * best.weight) best = { share: weight / total, weight, text };
  }
  return best;
}

/** @param {Float64Array} scores @returns {number[]} */
const ranked = (scores) => [...scores.keys()].filter((at) => scores[at] > 0).sort((a, b) => scores[b] - scores[a] || a - b);

/** @param {string} query @param {number} limit @returns {Promise<Hit[]>} */
export async function search(query, limit) {
  const settings = await load("settings");
  const { scoring, standing, live } = settings;
  const stopWords = new Set(settings.stop_words.split(" "));
  /** @type {Map<string, {weight: number, count: number}>} */
  const asked = new Map();
  /** @type {string[]} */
  const sequence = [];
  for (const [word, isWeak] of words(query, settings.patterns)) {
    const own = terms(word, stopWords);
    for (const term of own) {
      const { weight = 0, count = 0 } = asked.get(term) ?? {};
      const share = Math.min(1, scoring.identifier / own.length) * (isWeak ? scoring.weak_word : 1);
      asked.set(term, { weight: Math.max(weight, share), count: count + Number(!isWeak) });
      if (!isWeak) sequence.push(term);
    }
  }

  /** @param {string} term @returns {number} */
  const fileOf = (term) => [...term].reduce((hash, c) => (hash * 31 + (c.codePointAt(0) ?? 0)) % 1000003, 0) % settings.term_files;
  const files = await Promise.all([...asked.keys()].map((term) => load(`terms-${fileOf(term)}`)));
  const scores = new Float64Array(standing.length);
  [...asked].forEach(([term, { weight, count }], position) => {
    const [rarity, postings] = Object.hasOwn(files[position], term) ? files[position][term] : [0, []];
    const factor = weight * (1 + scoring.repetition * Math.log(Math.min(8, Math.max(1, count)))) * rarity;
    for (let at = 0; at < postings.length; at += 2) scores[postings[at]] += (factor * postings[at + 1]) / 100;
  });

  /** @param {number} at @returns {Promise<Entry>} */
  const entry = async (at) => (await load(`entries-${Math.floor(at / settings.entries_a_file)}`))[at % settings.entries_a_file];
  /** @type {Map<number, Match>} */
  const matches = new Map();
  await Promise.all(ranked(scores).slice(0, scoring.candidates).map(async (at) => matches.set(at, symptomMatch(await entry(at), sequence, scoring.gap))));
  matches.forEach(({ share, weight }, at) => (scores[at] += share ** 2 * weight));
  for (const [start, end, name] of settings.categories) {
    let [named, total] = [0, 0];
    for (const [term, rarity] of name) [named, total] = [named + (asked.has(term) ? rarity : 0), total + rarity];
    for (let at = start; at < end; at++) scores[at] *= ((1 + (scoring.category * named) / (total || 1)) * standing[at]) / 100;
  }

  const shown = new Set();
  const best = ranked(scores).filter((at) => !shown.has(live[at] ?? at) && shown.add(live[at] ?? at));
  return Promise.all(
    best.slice(0, limit).map(async (at) => {
      const [found, matched, target] = [matches.get(at), await entry(at), await entry(live[at] ?? at)];
      /** @param {[number, number]} least @returns {boolean} */
      const reaches = ([share, weight]) => found !== undefined && found.share >= share && found.weight >= weight;
      const leads = at === best[0] && scores[at] >= scoring.lead * (scores[best[1]] ?? 0);
      const strong = !target.withdrawn && (reaches(scoring.repeated) || (leads && reaches(scoring.echoed)));
      return { entry: target, replaces: target === matched ? null : matched, strong, symptom: strong && found ? found.text : target.phrases[0][0] };
    }),
  );
}
