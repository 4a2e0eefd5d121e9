// One line of an error as tokens. See src/matcher/signature.rs and token.rs, which this follows.

/** @typedef {import("./grammar.js").Grammar} Grammar */
/** @typedef {keyof typeof WEIGHTS} Kind */
/** @typedef {{text: string, key: string, kind: Kind, weight: number}} Token */

export const WEIGHTS = {
  slot: 0, file: 0, value: 0, filler: 0.25, common: 0.5, word: 1, status: 1, class: 1, name: 1.5, errno: 1.5, code: 2.5,
};
/** Chinese, Japanese, Korean and Thai, as the inside of a character class. */
export const SPACELESS = "\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\u0e00-\\u0e7f";

const MAX_TOKENS = 200;
const MIN_DOTS_IN_A_PATH = 4;
const LONG_NAME_PARTS = 4;
const ALPHANUMERIC = /[\p{Alphabetic}\p{N}]/u;
const HAS_SPACELESS = new RegExp(`[${SPACELESS}]`);
const SPACELESS_PIECES = new RegExp(`[${SPACELESS}]|[^${SPACELESS}]+`, "g");
const PLAIN_WORD = /^[A-Za-z][a-z]+$/;

/** @param {Kind} kind @returns {boolean} */
export const isVariable = (kind) => kind === "slot" || kind === "file" || kind === "value";
/** @param {Kind} kind @returns {boolean} */
export const isAnchor = (kind) => kind === "class" || kind === "code" || kind === "errno";
/** @param {Token[]} tokens @returns {number} */
export const weightOf = (tokens) => tokens.reduce((sum, token) => sum + token.weight, 0);
/** What an index can look a line up by. @param {Token[]} tokens @returns {string[]} */
export const keysOf = (tokens) => tokens.filter((token) => token.kind !== "slot").map((token) => token.key);

/**
 * The text without accents, in one Unicode form, with ASCII quotes, and with a space for every other sign outside ASCII.
 * @param {string} text
 * @returns {string}
 */
export function fold(text) {
  const unaccented = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  const quoted = unaccented.replace(/[‘’‚‹›]/g, "'").replace(/[“”„«»「」]/g, '"');
  return quoted.replace(/[^\p{ASCII}\p{Alphabetic}\p{N}]/gu, " ");
}

/**
 * @param {string} line
 * @param {Grammar} grammar
 * @returns {Token[]}
 */
export function signatureOf(line, grammar) {
  const text = fold(line);
  const reader = new Reader(grammar);
  for (const [start, end] of grammar.matches("chunk", text)) {
    const chunk = text.slice(start, end);
    const isQuoted = chunk.length > 2 && "'\"`".includes(chunk[0]);
    for (const part of isQuoted ? chunk.slice(1, -1).split(" ") : [chunk]) reader.readChunk(part, isQuoted);
  }
  return reader.tokens.slice(0, MAX_TOKENS);
}

/** Gathers the tokens of one line. */
class Reader {
  /** @param {Grammar} grammar */
  constructor(grammar) {
    this.grammar = grammar;
    /** @type {Token[]} */
    this.tokens = [];
  }

  /** @param {string} chunk @param {boolean} isQuoted @returns {void} */
  readChunk(chunk, isQuoted) {
    if (this.grammar.test("path", chunk)) {
      const last = chunk.split(/[/\\]/).at(-1) ?? chunk;
      const name = last.split(/[^\p{Alphabetic}\p{N}._-]/u)[0].replace(/\.+$/, "");
      this.push(name, name.includes(".") ? "file" : "slot");
      return;
    }
    for (const [start, end] of this.grammar.matches("atom", chunk)) this.readAtom(chunk.slice(start, end), isQuoted);
  }

  /** @param {string} atom @param {boolean} isQuoted @returns {void} */
  readAtom(atom, isQuoted) {
    const verb = negatedVerb(atom);
    if (HAS_SPACELESS.test(atom)) {
      for (const [piece] of atom.matchAll(SPACELESS_PIECES)) {
        if (HAS_SPACELESS.test(piece)) this.push(piece, "common");
        else this.readAtom(piece, isQuoted);
      }
    } else if (verb !== null) {
      for (const word of [verb, "not"]) this.push(word, this.kindOfWord(word));
    } else if (!isQuoted && PLAIN_WORD.test(atom)) {
      this.push(atom, this.kindOfWord(atom));
    } else {
      const kind = this.kindOfAtom(atom, isQuoted);
      const parts = atom.split(".");
      const isPath = parts.length > MIN_DOTS_IN_A_PATH && (kind === "name" || kind === "file" || kind === "value");
      if (isPath) for (const part of parts.filter(Boolean)) this.readAtom(part, isQuoted);
      else this.push(atom, kind);
    }
  }

  /** @param {string} atom @param {boolean} isQuoted @returns {Kind} */
  kindOfAtom(atom, isQuoted) {
    const { grammar } = this;
    if (grammar.test("code", atom)) return "code";
    if (grammar.test("errno", atom)) return "errno";
    if (grammar.test("class", atom)) return "class";
    if (!isQuoted && this.isStatus(atom)) return "status";
    const isQuotedLetter = isQuoted && /^[a-z]$/.test(atom);
    if (grammar.test("volatile", atom) || (grammar.test("placeholder", atom) && !isQuotedLetter)) return "slot";
    if (/\.(?:(?![A-Z.])\p{ASCII}){0,4}$/u.test(atom)) return "file";
    if (isQuoted || !ALPHANUMERIC.test(atom) || atom.startsWith("\\")) return "value";
    return /[_.+#]|[a-z][A-Z]/.test(atom) ? "name" : this.kindOfWord(atom);
  }

  /** @param {string} word @returns {Kind} */
  kindOfWord(word) {
    const text = word.toLowerCase();
    if (this.grammar.words.filler.has(text)) return "filler";
    return this.grammar.words.common.has(singular(text)) ? "common" : "word";
  }

  /** @param {string} atom @returns {boolean} */
  isStatus(atom) {
    const previous = this.tokens.at(-1);
    if (!previous) return /^[45]\d\d$/.test(atom);
    return /^\d{1,5}$/.test(atom) && this.grammar.words.before_status.has(previous.text);
  }

  /** @param {string} written @param {Kind} kind @returns {void} */
  push(written, kind) {
    const text = written.toLowerCase();
    let key = text === "fatal" || text === "err" ? "error" : singular(text);
    if (kind === "class") key = text.split(".").at(-1) ?? text;
    const isLongName = kind === "name" && text.split("_").filter(Boolean).length >= LONG_NAME_PARTS;
    this.tokens.push({ text, key, kind, weight: WEIGHTS[isLongName ? "code" : kind] });
  }
}

/** @param {string} word @returns {string} */
function singular(word) {
  return /^\p{ASCII}{3,}s$/u.test(word) && !/[su]s$/.test(word) ? word.slice(0, -1) : word;
}

/** The verb of `cannot` or of a contraction such as `isn't`. @param {string} atom @returns {?string} */
function negatedVerb(atom) {
  if (/^(?:cannot|can't)$/i.test(atom)) return "can";
  if (/^won't$/i.test(atom)) return "will";
  return atom.endsWith("n't") ? atom.slice(0, -3) : null;
}
