// Whether a line is the error that a symptom gives. See src/matcher/symptom.rs, align.rs and comparison.rs, which this follows.
import { has, rewords } from "./rewording.js";
import { WEIGHTS, isAnchor, isVariable,  signatureOf, weightOf } from "./signature.js";

/** @typedef {import("./grammar.js").Grammar} Grammar */
/** @typedef {import("./signature.js").Token} Token */
/** @typedef {Token & {isDeciding: boolean}} Term */
/** @typedef {{terms: Term[], isRetold: boolean, labelLength: number}} Symptom */

const SPECIFIC = 2.5;
const RECOGNISABLE = 1.5;
const DECIDING_VALUE = 1.5;
const MAX_TERMS = 60;
const MAX_LABEL_TOKENS = 2;
const MIN_SHARE = 0.8;
const MIN_LINE_SHARE = 0.75;
const MAX_REPLACED = 3;
const SKIP_COST = 0.125;
const VARIABLE_GAIN = 0.125;



/**
 * A symptom, from its text and the deciding words that `pitfall build` found for it.
 * @param {string} text
 * @param {string[]} decidingWords
 * @param {Grammar} grammar
 * @returns {Symptom}
 */
export function symptomOf(text, decidingWords, grammar) {
  const [sentenceEnd] = grammar.matches("sentence_end", text);
  let tokens = signatureOf(text.slice(0, sentenceEnd?.[0]), grammar);
  if (weightOf(tokens) < SPECIFIC) tokens = signatureOf(text, grammar);
  tokens = tokens.slice(0, MAX_TERMS);
  const needsValues = weightOf(tokens) < SPECIFIC && !tokens.some((token) => isAnchor(token.kind));
  const terms = tokens.map((token) => {
    const isSign = !/^[\p{Alphabetic}\p{N}_]/u.test(token.text);
    let isDeciding = decidingWords.includes(token.key) || (token.kind === "value" && (needsValues || isSign));
    if (token.kind === "slot" || token.kind === "filler") isDeciding = false;
    if (token.kind === "status") isDeciding = token.text.length > 1;
    return { ...token, isDeciding, weight: isDeciding && isVariable(token.kind) ? DECIDING_VALUE : token.weight };
  });
  return { terms, isRetold: !grammar.test("copied", text), labelLength: labelLength(text, tokens, grammar) };
}

/**
 * The number of plain words before the first colon, if they are few and the rest can stand alone.
 * @param {string} text
 * @param {Token[]} tokens
 * @param {Grammar} grammar
 * @returns {number}
 */
function labelLength(text, tokens, grammar) {
  if (!text.includes(": ")) return 0;
  const label = signatureOf(text.slice(0, text.indexOf(": ")), grammar);
  const isPlain = label.every(({ kind }) => kind === "word" || kind === "common" || kind === "filler");
  return isPlain && label.length <= MAX_LABEL_TOKENS && weightOf(tokens) - weightOf(label) >= SPECIFIC ? label.length : 0;
}

/**
 * @param {Symptom} symptom
 * @param {Token[]} line
 * @param {Grammar} grammar
 * @returns {{isSame: boolean, fit: number}}
 */
export function compare({ terms, isRetold, labelLength }, line, grammar) {
  const tally = new Tally(grammar, labelLength);
  tally.compareWords(terms, line);
  tally.compareAnchors(terms, line);
  const { agreeing, disagreeing, unconfirmed } = tally;
  const isContradicted = tally.replaced.some((token) => !has(line, token));
  const isReworded = isRetold && !isContradicted && rewords(terms, line, grammar);
  if (agreeing === 0) return { isSame: isReworded, fit: 0 };
  const isRepeated = !tally.differs && agreeing / (agreeing + disagreeing) >= MIN_SHARE && tally.identifies(terms, line);
  const wholeShare = agreeing / (agreeing + disagreeing + unconfirmed);
  return { isSame: isReworded || isRepeated, fit: agreeing * wholeShare * wholeShare };
}

/** What a comparison has found so far. */
class Tally {
  agreeing = 0;
  disagreeing = 0;
  unconfirmed = 0;
  beyond = 0;
  differs = false;
  /** @type {Token[]} */
  replaced = [];

  /** @param {Grammar} grammar @param {number} labelLength */
  constructor(grammar, labelLength) {
    this.labelLength = labelLength;
    this.negations = grammar.words.negations;
  }

  /** @param {Term[]} symptom @param {Token[]} line @returns {void} */
  compareAnchors(symptom, line) {
    const hasWholeMessage = this.agreeing >= SPECIFIC && this.disagreeing === 0;
    for (const kind of /** @type {const} */ (["class", "code", "errno"])) {
      const own = symptom.filter((term) => term.kind === kind);
      if (own.length === 0) continue;
      if (own.some((term) => line.some((token) => token.key === term.key))) {
        this.agreeing += WEIGHTS[kind];
      } else if (line.some((token) => token.kind === kind) && !(kind === "class" && hasWholeMessage)) {
        this.disagreeing += WEIGHTS[kind];
        this.differs = true;
        this.replaced.push(own[0]);
      } else {
        this.unconfirmed += 1;
      }
    }
  }

  /** @param {Term[]} symptom @param {Token[]} line @returns {void} */
  compareWords(symptom, line) {
    const terms = symptom.filter((term) => !isAnchor(term.kind));
    const tokens = line.filter((token) => !isAnchor(token.kind));
    let nextTerm = 0;
    let nextToken = 0;
    for (const [position, [term, token]] of align(terms, tokens).entries()) {
      const missing = terms.slice(nextTerm, term);
      const others = tokens.slice(nextToken, token);
      if (position === 0) this.compareStart(missing, others);
      else this.compareGap(missing, others);
      this.agreeing += terms[term].weight;
      nextTerm = term + 1;
      nextToken = token + 1;
    }
    const rest = tokens.slice(nextToken);
    this.compareEdge(terms.slice(nextTerm), rest, rest.slice(0, 1));
  }

  /** @param {Term[]} missing @param {Token[]} others @returns {void} */
  compareStart(missing, others) {
    const isLabel = this.labelLength > 0 && missing.length === this.labelLength && others.at(-1)?.kind !== "word";
    if (isLabel) this.unconfirmed += 1;
    this.compareEdge(isLabel ? [] : missing, others, others.slice(-1));
  }

  /** @param {Term[]} missing @param {Token[]} others @param {Token[]} nearest @returns {void} */
  compareEdge(missing, others, nearest) {
    this.beyond += weightOf(others);
    this.miss(missing, nearest);
  }

  /** @param {Term[]} missing @param {Token[]} others @returns {void} */
  compareGap(missing, others) {
    this.miss(missing, others);
    if (missing.some((term) => isVariable(term.kind))) return;
    this.disagreeing += Math.max(0, weightOf(others) - weightOf(missing)) / 2;
    if (this.hasNegation(others) && !this.hasNegation(missing)) this.differs = true;
  }

  /** @param {Term[]} missing @param {Token[]} others @returns {void} */
  miss(missing, others) {
    for (const term of missing) {
      this.disagreeing += term.weight;
      if (!this.decides(term, others)) continue;
      this.differs = true;
      if (term.kind === "word" && Math.max(missing.length, others.length) <= MAX_REPLACED) this.replaced.push(term);
    }
  }

  /** Whether a line that has `others` in a term's place is another error. @param {Term} term @param {Token[]} others @returns {boolean} */
  decides(term, others) {
    if (this.hasNegation([term])) return !this.hasNegation(others);
    const hasOtherWord = others.some(({ kind }) => kind === "word" || kind === "common");
    if (term.kind === "word") return hasOtherWord;
    if (!term.isDeciding) return false;
    if (term.kind === "common") return hasOtherWord;
    return (term.kind !== "name" && term.kind !== "status") || others.length > 0;
  }

  /** @param {Token[]} tokens @returns {boolean} */
  hasNegation(tokens) {
    return tokens.some((token) => this.negations.has(token.text));
  }

  /** @param {Term[]} symptom @param {Token[]} line @returns {boolean} */
  identifies(symptom, line) {
    if (this.agreeing >= SPECIFIC) return true;
    const hasErrno = symptom.some((term) => term.kind === "errno");
    if (hasErrno && this.agreeing >= RECOGNISABLE && this.disagreeing === 0) return true;
    const [first] = symptom;
    if (symptom.length === 1 && first.kind === "class") return line.some(({ text }) => text === first.text || text === first.key);
    const isConfirmed = this.unconfirmed === 0 || this.agreeing >= RECOGNISABLE;
    return this.disagreeing === 0 && isConfirmed && this.agreeing / (this.agreeing + this.beyond) >= MIN_LINE_SHARE;
  }
}

/**
 * The positions in the symptom and in the line of the tokens that agree, in order.
 * @param {Term[]} terms
 * @param {Token[]} tokens
 * @returns {[number, number][]}
 */
function align(terms, tokens) {
  const width = tokens.length + 1;
  const scores = new Float64Array((terms.length + 1) * width);
  /** The score of a cell if its term and token are paired. @param {number} row @param {number} column @returns {number} */
  const paired = (row, column) => {
    const term = terms[row - 1];
    const token = tokens[column - 1];
    const before = scores[(row - 1) * width + column - 1];
    if (term.kind === "slot") return token.kind === "slot" ? before : 0;
    return term.key === token.key ? before + Math.max(term.weight, VARIABLE_GAIN) : 0;
  };
  for (let row = 1; row <= terms.length; row++) {
    for (let column = 1; column < width; column++) {
      const cell = row * width + column;
      scores[cell] = Math.max(paired(row, column), scores[cell - width], scores[cell - 1] - SKIP_COST);
    }
  }

  let row = terms.length;
  const lastRow = scores.subarray(row * width);
  let column = lastRow.indexOf(Math.max(...lastRow));
  /** @type {[number, number][]} */
  const pairs = [];
  while (scores[row * width + column] > 0) {
    const cell = row * width + column;
    if (paired(row, column) === scores[cell]) {
      row -= 1;
      column -= 1;
      if (terms[row].kind !== "slot") pairs.push([row, column]);
    } else if (scores[cell - width] === scores[cell]) row -= 1;
    else column -= 1;
  }
  return pairs.reverse();
}
