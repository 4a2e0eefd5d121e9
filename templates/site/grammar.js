// The matcher's patterns and word lists, which come with the search data. See src/matcher/grammar.rs.

/** @typedef {{source: string, ignores_case: boolean}} Pattern */

export class Grammar {
  /** @param {Record<string, Pattern | string[]>} data */
  constructor(data) {
    /** @type {Record<string, RegExp>} */
    this.patterns = {};
    /** @type {Record<string, Set<string>>} */
    this.words = {};
    for (const [name, value] of Object.entries(data)) {
      if (Array.isArray(value)) this.words[name] = new Set(value);
      else this.patterns[name] = new RegExp(value.source, value.ignores_case ? "gi" : "g");
    }
  }

  /**
   * Whether a pattern matches anywhere in a text.
   * @param {string} name
   * @param {string} text
   * @returns {boolean}
   */
  test(name, text) {
    return !this.matches(name, text).next().done;
  }

  /**
   * The start and end of each match.
   * @param {string} name
   * @param {string} text
   * @returns {Generator<[number, number]>}
   */
  *matches(name, text) {
    // The patterns know only ASCII, where JavaScript's `\s` and `.` know a few characters more.
    const opaque = text.replace(/[\u0081-\uffff]/g, "\u0080");
    for (const match of opaque.matchAll(this.patterns[name])) yield [match.index, match.index + match[0].length];
  }
}
