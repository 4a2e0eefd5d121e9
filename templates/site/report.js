// "Report this": showing what would be sent, and linking to an issue that is filled in with it.
import { find } from "./dom.js";
import { excerpt } from "./excerpt.js";

/** @typedef {import("./output.js").Line} Line */

/** GitHub refuses addresses from about 8,000 bytes. For somebody signed out, this one is encoded again inside another. */
const MAX_ENCODED_LENGTH = 7500;
const MAX_TITLE_CHARS = 100;
/** The bot finds the error by this heading, which the form would write. */
const HEADING = "### The error, as it was printed";

export class Report {
  text = "";
  isLastResort = false;
  /** @type {Line[]} */
  errors = [];
  start = find("#report-start");
  preview = find("#report-preview");
  field = /** @type {HTMLTextAreaElement} */ (find("#report-text"));

  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    this.start.addEventListener("click", () => this.togglePreview());
    this.field.addEventListener("input", () => this.updateLink());
  }

  /**
   * Offers to report a text, or nothing for an empty one.
   * @param {string} text
   * @param {Line[]} errors
   * @param {boolean} isLastResort Whether the page shows entries to read first.
   * @returns {void}
   */
  offer(text, errors, isLastResort) {
    this.section.hidden = !text.trim();
    if (text === this.text) return;
    this.isLastResort = isLastResort;
    this.start.textContent = isLastResort ? "Not your problem? Report this" : "Report this";
    this.text = text;
    this.errors = errors;
    this.field.value = "";
    this.showPreview(false);
  }

  /** @param {boolean} isShown @returns {void} */
  showPreview(isShown) {
    this.preview.hidden = !isShown;
    this.start.setAttribute("aria-expanded", String(isShown));
    this.start.className = isShown || this.isLastResort ? "" : "primary";
  }

  /** @returns {void} */
  togglePreview() {
    this.showPreview(Boolean(this.preview.hidden));
    if (!this.field.value) {
      const { text, isMasked, isCut } = excerpt(this.text, this.errors, (part) => this.fits(part));
      const changes = [
        isCut ? "The whole text does not fit in a link, so this is the part around the error." : "",
        isMasked ? "What looked like a secret or a home folder is masked, but others may remain." : "",
        "Anyone who can read the repository can read the issue.",
      ];
      find("#report-changes").textContent = changes.join(" ").trim();
      this.field.value = text;
      this.updateLink();
    }
    this.field.focus();
  }

  /** @returns {void} */
  updateLink() {
    const text = this.field.value;
    let problem = "";
    if (!text.trim()) problem = "There is nothing to send.";
    else if (!this.fits(text)) problem = "This is too long for a link. Shorten it here, and paste the rest on GitHub.";
    find("#report-problem").textContent = problem;
    if (problem) find("#report-send").removeAttribute("href");
    else find("#report-send").setAttribute("href", this.address(text));
  }

  /** @param {string} text @returns {boolean} */
  fits(text) {
    return text.length < MAX_ENCODED_LENGTH && encodeURIComponent(this.address(text)).length <= MAX_ENCODED_LENGTH;
  }

  /** The new issue's address. Its title is a line of the text, so nothing is sent unseen. @param {string} text @returns {string} */
  address(text) {
    const { repository, form } = this.section.dataset;
    const lines = text.trim().split("\n");
    const headline = lines.find((line) => /(?:error|exception|fatal)\b.*:/i.test(line)) ?? lines[0];
    const query = new URLSearchParams({ title: [...headline.trim()].slice(0, MAX_TITLE_CHARS).join("") });
    if (form) {
      query.set("template", form);
      query.set("error", text);
    } else {
      const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
      const fence = "`".repeat(longestRun + 1);
      query.set("body", `${HEADING}\n\n${fence}text\n${text}\n${fence}`);
    }
    return `${repository}/issues/new?${query}`;
  }
}
