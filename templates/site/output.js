// Finding the lines that report an error. See src/matcher/output.rs and lines.rs, which this follows.
import { signatureOf } from "./signature.js";

/** @typedef {import("./grammar.js").Grammar} Grammar */
/** @typedef {"error" | "complaint" | "detail" | "failure"} Role */
/** @typedef {Role | "frame" | "success" | "harmless" | "other"} Class */
/** @typedef {{number: number, text: string, class: Class}} RawLine */
/** @typedef {{number: number, text: string, role: Role, signature: import("./signature.js").Token[]}} Line */
/** @typedef {{text: string, isPeripheral: boolean}} Passage */
/** @typedef {{lines: Line[], passages: Passage[]}} Output */

const MAX_LINE_CHARS = 1000;
const MAX_PICKED_LINES = 3;
const MAX_SHORT_LINES = 30;
const DETAIL_LINES = 3;
const KEPT_AT_EACH_END = 200;
/** @type {Role[]} */
const ROLES = ["error", "complaint", "detail", "failure"];

/**
 * @param {string} text
 * @param {Grammar} grammar
 * @returns {Output}
 */
export function readOutput(text, grammar) {
  const scanner = new Scanner();
  for (const line of classifiedLines(text, grammar)) scanner.read(line);
  return scanner.finish(grammar);
}

/** What has been seen of a text so far. */
class Scanner {
  length = 0;
  detailsLeft = 0;
  hasRecovered = false;
  /** @type {RawLine[]} */
  opening = [];
  /** @type {Map<Role, RawLine[]>} */
  byRole = new Map();
  /** @type {?RawLine} */
  heading = null;

  /** @param {RawLine} line @returns {void} */
  read(line) {
    const isFrame = line.class === "frame";
    if (this.heading) this.keep("error", isFrame ? this.heading : { ...this.heading, text: `${this.heading.text} ${line.text}` });
    this.heading = null;
    if (this.opening.length < KEPT_AT_EACH_END) this.opening.push(line);
    if (isFrame) return;
    this.length += 1;

    if (line.class === "error") {
      this.detailsLeft = DETAIL_LINES;
      this.hasRecovered = false;
      if (line.text.endsWith(":")) this.heading = line;
      else this.keep("error", line);
      return;
    }
    if (line.class === "complaint" || line.class === "failure") this.keep(line.class, line);
    if (line.class === "other" && this.detailsLeft > 0) this.keep("detail", line);
    if (line.class === "success") this.hasRecovered = true;
    this.detailsLeft = Math.max(0, this.detailsLeft - 1);
  }

  /** Keeps the first and the last of a role's distinct lines. @param {Role} role @param {RawLine} line @returns {void} */
  keep(role, line) {
    const kept = this.byRole.get(role) ?? [];
    this.byRole.set(role, kept);
    if (kept.some((other) => other.text === line.text)) return;
    if (kept.length === 2 * KEPT_AT_EACH_END) kept.splice(KEPT_AT_EACH_END, 1);
    kept.push(line);
  }

  /** @param {Grammar} grammar @returns {Output} */
  finish(grammar) {
    if (this.heading) this.keep("error", this.heading);
    if (this.length <= MAX_PICKED_LINES) this.keepPickedLines();
    const isLong = this.length > MAX_SHORT_LINES;
    const hasFailure = this.byRole.has("failure");
    const hasPassed = this.hasRecovered && !hasFailure && this.length > MAX_PICKED_LINES;
    if (hasPassed || (isLong && !this.byRole.has("error") && !hasFailure)) this.byRole.clear();

    const lines = ROLES.flatMap((role) =>
      (this.byRole.get(role) ?? []).map(({ number, text }) => ({ number, text, role, signature: signatureOf(text, grammar) })),
    );
    lines.sort((a, b) => a.number - b.number);
    if (isLong && (lines.length || hasPassed)) {
      return { lines, passages: lines.map(({ text, role }) => ({ text, isPeripheral: role !== "error" })) };
    }
    return { lines, passages: this.opening.map((line) => ({ text: line.text, isPeripheral: line.class === "frame" })) };
  }

  /** @returns {void} */
  keepPickedLines() {
    for (const line of this.opening) {
      const hasRole = ROLES.some((role) => role === line.class);
      if (!hasRole && (line.class !== "frame" || this.length === 0)) this.keep("detail", line);
    }
  }
}

/**
 * @param {string} text
 * @param {Grammar} grammar
 * @returns {Generator<RawLine>}
 */
function* classifiedLines(text, grammar) {
  let frameIndent = Infinity;
  for (const [index, raw] of text.split("\n").entries()) {
    for (const piece of raw.split("\r").flatMap(shortPieces)) {
      const line = clean(piece, grammar);
      const indent = line.search(/[^ \t\f]/);
      if (indent < 0) continue;
      const trimmed = line.slice(indent).replace(/(?<![ \t\f])[ \t\f]+$/, "");
      if (grammar.test("frame_with_source", trimmed)) frameIndent = indent;
      else if (indent <= frameIndent) frameIndent = Infinity;
      yield { number: index + 1, text: trimmed, class: frameIndent === Infinity ? classify(trimmed, grammar) : "frame" };
    }
  }
}

/** @param {string} line @returns {string[]} */
function shortPieces(line) {
  if (line.length <= MAX_LINE_CHARS) return [line];
  const characters = [...line];
  const pieces = [];
  for (let start = 0; start < characters.length; ) {
    let piece = characters.slice(start, start + MAX_LINE_CHARS);
    const space = piece.lastIndexOf(" ");
    if (start + MAX_LINE_CHARS < characters.length && space > MAX_LINE_CHARS / 2) piece = piece.slice(0, space + 1);
    pieces.push(piece.join(""));
    start += piece.length;
  }
  return pieces;
}

/** @param {string} line @param {Grammar} grammar @returns {string} */
function clean(line, grammar) {
  const plain = line.replace(grammar.patterns.escape, "");
  const [prefix] = grammar.matches("prefix", plain);
  return prefix ? plain.slice(prefix[1]) : plain;
}

/** @param {string} line @param {Grammar} grammar @returns {Class} */
function classify(line, grammar) {
  if (grammar.test("frame", line)) return "frame";
  const namesAnError = grammar.test("error_name", line);
  if (grammar.test("warning", line) && !namesAnError) return "harmless";
  if (grammar.test("failure", line)) return "failure";
  if (grammar.test("success", line)) return "success";
  if (grammar.test("harmless", line)) return "harmless";
  if (namesAnError || grammar.test("error_label", line)) return "error";
  return grammar.test("complaint", line) ? "complaint" : "other";
}
