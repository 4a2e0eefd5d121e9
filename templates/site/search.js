// `pitfall search` on the index that `pitfall build` wrote. See src/search/scores.rs, which this follows.
import { compare, symptomOf } from "./compare.js";
import { Grammar } from "./grammar.js";
import { readOutput } from "./output.js";
import { keysOf } from "./signature.js";
import { weighTerms } from "./terms.js";

/** @typedef {import("./output.js").Line} Line */
/** @typedef {{id: string, title: string, unsafe: boolean, standing: ?string, symptom: string, evidence: Evidence}} Entry */
/** @typedef {{people: ?string, sandbox: ?string, failures: ?string, age: string}} Evidence */
/** @typedef {{entry: Entry, replaces: ?Entry, strong: boolean, line: ?Line, score: number}} Hit */
/** @typedef {{isSame: boolean, credit: number, line: Line}} Match */
/**
 * @typedef {object} Settings
 * @property {import("./terms.js").TermScoring & {category: number, fit: number, unmarked_line: number}} scoring
 * @property {ConstructorParameters<typeof Grammar>[0]} grammar
 * @property {string[]} stop_words
 * @property {number} term_files
 * @property {number} key_files
 * @property {number} symptom_files
 * @property {number} entries_per_file
 * @property {number} symptoms_per_file
 * @property {{entries: {start: number, end: number}, terms: [string, number][]}[]} categories
 * @property {number[]} standing
 * @property {Record<number, number>} live
 * @property {number[]} withdrawn
 */

const MIN_ENTRIES = 20;
const IMPACT_RANGE = 128;

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();
let dataFolder = "";

/** The site has been built again, and no longer has this page's data. */
export class OutdatedError extends Error {}

/** Says where the data is, before any search. @param {URL} folder @returns {void} */
export function useData(folder) {
  dataFolder = folder.href;
}

/**
 * The best entries for a text, one for each supersession chain. Strong hits come before any guess.
 * With them come the lines of the text that were taken for its error.
 * @param {string} text
 * @param {number} limit
 * @returns {Promise<{hits: Hit[], lines: Line[]}>}
 */
export async function search(text, limit) {
  /** @type {Settings} */
  const settings = await load("settings");
  const grammar = new Grammar(settings.grammar);
  const { lines, passages } = readOutput(text, grammar);
  const terms = weighTerms(passages, new Set(settings.stop_words), settings.scoring);
  const [scores, matches] = await Promise.all([scoreWords(terms, settings), compareSymptoms(lines, grammar, settings)]);
  for (const [entry, { credit }] of matches) scores[entry] += credit;
  favourNamedCategories(scores, terms, settings);

  const ranked = [];
  for (const [entry, score] of scores.entries()) {
    const strong = Boolean(matches.get(entry)?.isSame) && !settings.withdrawn.includes(entry);
    if (score > 0 || strong) ranked.push({ entry, strong, score: (score * settings.standing[entry]) / 100 });
  }
  ranked.sort((a, b) => Number(b.strong) - Number(a.strong) || b.score - a.score || a.entry - b.entry);

  const hits = [];
  const chains = new Set();
  for (const { entry, strong, score } of ranked) {
    const live = settings.live[entry] ?? entry;
    if (hits.length === limit) break;
    if (chains.has(live)) continue;
    chains.add(live);
    const replaces = live === entry ? null : await entryAt(entry, settings);
    const line = strong ? (matches.get(entry)?.line ?? null) : null;
    hits.push({ entry: await entryAt(live, settings), replaces, strong, line, score });
  }
  return { hits, lines };
}

/**
 * Guesses for part of a word, which the index does not know: the entries with a symptom that holds it.
 * @param {string} part
 * @param {number} limit
 * @returns {Promise<Hit[]>}
 */
export async function searchInsideWords(part, limit) {
  /** @type {Settings} */
  const settings = await load("settings");
  /** @type {Set<number>} */
  const found = new Set();
  for (let file = 0; file < settings.symptom_files && found.size < limit; file++) {
    for (const [entry, text] of await load(`symptoms-${file}`)) {
      if (text.toLowerCase().includes(part.toLowerCase())) found.add(settings.live[entry] ?? entry);
    }
  }
  const entries = await Promise.all([...found].slice(0, limit).map((entry) => entryAt(entry, settings)));
  return entries.map((entry) => ({ entry, replaces: null, strong: false, line: null, score: 0 }));
}

/** @param {Map<string, number>} terms @param {Settings} settings @returns {Promise<Float64Array>} */
async function scoreWords(terms, settings) {
  const scores = new Float64Array(settings.standing.length);
  const postings = await Promise.all([...terms.keys()].map((term) => row("terms", term, settings.term_files)));
  for (const [position, weight] of [...terms.values()].entries()) {
    const factor = weight * rarity(postings[position].length, scores.length);
    for (const posting of postings[position]) {
      scores[Math.floor(posting / IMPACT_RANGE)] += (factor * (posting % IMPACT_RANGE)) / 100;
    }
  }
  return scores;
}

/**
 * For each entry that has a symptom worth comparing, the one that comes closest.
 * @param {Line[]} lines
 * @param {Grammar} grammar
 * @param {Settings} settings
 * @returns {Promise<Map<number, Match>>}
 */
async function compareSymptoms(lines, grammar, settings) {
  const hasError = lines.some((line) => line.role === "error");
  /** @type {Map<number, Match>} */
  const matches = new Map();
  const compared = new Set();
  for (const line of lines) {
    const keys = keysOf(line.signature);
    if ((line.role === "failure" && hasError) || compared.has(keys.join(" "))) continue;
    compared.add(keys.join(" "));
    for (const [entry, text, decidingWords] of await candidates(keys, settings)) {
      const { isSame, fit } = compare(symptomOf(text, decidingWords.split(" "), grammar), line.signature, grammar);
      const credit = settings.scoring.fit * fit * (line.role === "error" ? 1 : settings.scoring.unmarked_line);
      const best = matches.get(entry);
      if (!best || (isSame === best.isSame ? credit > best.credit : isSame)) matches.set(entry, { isSame, credit, line });
    }
  }
  return matches;
}

/**
 * The symptoms that are filed under any of these keys, in order, each with its entry and its deciding words.
 * @param {string[]} keys
 * @param {Settings} settings
 * @returns {Promise<[number, string, string][]>}
 */
async function candidates(keys, { key_files, symptoms_per_file }) {
  const rows = await Promise.all(keys.map((key) => row("keys", key, key_files)));
  const numbers = [...new Set(rows.flat())].sort((a, b) => a - b);
  return Promise.all(numbers.map((number) => item("symptoms", number, symptoms_per_file)));
}

/** @param {Float64Array} scores @param {Map<string, number>} asked @param {Settings} settings @returns {void} */
function favourNamedCategories(scores, asked, { categories, scoring }) {
  for (const { entries, terms } of categories) {
    let named = 0;
    let total = 0;
    for (const [term, weight] of terms) {
      total += weight;
      if (asked.has(term)) named += weight;
    }
    if (named === 0) continue;
    for (let entry = entries.start; entry < entries.end; entry++) scores[entry] *= 1 + (scoring.category * named) / total;
  }
}

/** @param {number} holders @param {number} entries @returns {number} */
function rarity(holders, entries) {
  /** @param {number} count @returns {number} */
  const idf = (count) => Math.log(1 + (Math.max(entries, MIN_ENTRIES) - count + 0.5) / (count + 0.5));
  return idf(Math.max(holders, 1)) / idf(1);
}

/** @param {number} entry @param {Settings} settings @returns {Promise<Entry>} */
function entryAt(entry, settings) {
  return item("entries", entry, settings.entries_per_file);
}

/** One item of a list that is cut into files. @param {string} list @param {number} position @param {number} perFile @returns {Promise<any>} */
async function item(list, position, perFile) {
  const items = await load(`${list}-${Math.floor(position / perFile)}`);
  return items[position % perFile];
}

/** The numbers under a key, in a table that is cut into files. @param {string} table @param {string} key @param {number} files @returns {Promise<number[]>} */
async function row(table, key, files) {
  const hash = [...key].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 1000003, 0);
  const rows = await load(`${table}-${hash % files}`);
  return Object.hasOwn(rows, key) ? rows[key] : [];
}

/** A file of search data, fetched once. @param {string} name @returns {Promise<any>} */
function load(name) {
  const request = loaded.get(name) ?? download(`${dataFolder}/${name}.json`);
  loaded.set(name, request);
  request.catch(() => loaded.delete(name));
  return request;
}

/** @param {string} address @returns {Promise<any>} */
async function download(address) {
  const answer = await fetch(address);
  if (answer.status === 404) throw new OutdatedError();
  if (!answer.ok) throw new Error(`${address} gave the status ${answer.status}`);
  return answer.json();
}
