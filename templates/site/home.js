// Searching as the reader types.
import { recall, remember, rememberView } from "./address.js";
import { find } from "./dom.js";
import { Report } from "./report.js";
import { showHits } from "./results.js";
import { OutdatedError, search, searchInsideWords, useData } from "./search.js";

/** @typedef {Awaited<ReturnType<typeof search>>} Found */

const MAX_HITS = 5;
const MAX_GUESSES = 3;
const TYPING_PAUSE_MS = 120;
const ONE_WORD = /^\S{3,60}$/;

const query = /** @type {HTMLTextAreaElement} */ (find("#query"));
const verdict = find("#verdict");
const reportSection = document.getElementById("report");
const report = reportSection && new Report(reportSection);

/** @param {string} text @returns {Promise<Found>} */
async function lookUp(text) {
  if (!text.trim()) return { hits: [], lines: [] };
  const found = await search(text, MAX_HITS);
  if (found.hits.length === 0 && ONE_WORD.test(text.trim())) found.hits = await searchInsideWords(text.trim(), MAX_GUESSES);
  return found;
}

/** @param {string} text @param {Found} found @returns {void} */
function show(text, { hits, lines }) {
  const matches = hits.filter((hit) => hit.strong);
  const errors = lines.filter((line) => line.role === "error");
  const isKnown = matches.length > 0;
  // For an error that matches nothing, guesses are mostly noise. For a description they are all there is.
  showHits(matches, isKnown ? [] : hits.slice(0, MAX_GUESSES), errors.length === 0);
  const isDescribed = errors.length === 0 && hits.length > 0;
  if (isKnown) verdict.textContent = "This looks known.";
  else if (isDescribed) verdict.textContent = "No entry has this as its error. These come closest.";
  else verdict.textContent = text.trim() && "Nothing known matches.";

  const telling = errors.length ? errors : lines;
  const isCut = remember(text, isKnown ? matches.flatMap((hit) => hit.line ?? []) : telling);
  find("#remark").textContent = isCut ? "The whole text was read. This page's address holds only part of it, for sharing." : "";
  report?.offer(text, telling, isKnown || isDescribed);
}

/** @param {string} text @param {unknown} error @returns {void} */
function showFailure(text, error) {
  show(text, { hits: [], lines: [] });
  report?.offer("", [], false);
  find("#remark").textContent = "Your text will be kept.";
  find("#reload").hidden = false;
  verdict.textContent =
    error instanceof OutdatedError
      ? "The site has changed since this page was loaded. Reload it to search."
      : "The search data could not be loaded. Check your connection, and reload.";
}

/** @returns {Promise<void>} */
async function update() {
  const text = query.value;
  find("#browse").hidden = Boolean(text.trim());
  find("#reload").hidden = true;
  verdict.textContent = text.trim() && "Searching…";
  try {
    const found = await lookUp(text);
    // A later keystroke has its own search under way.
    if (text === query.value) show(text, found);
  } catch (error) {
    if (text === query.value) showFailure(text, error);
  }
}

/** Brings back the search of this address. @returns {Promise<void>} */
async function restore() {
  const { text, scroll, areGuessesOpen } = recall();
  query.value = text;
  await update();
  if (areGuessesOpen) find("#guesses").setAttribute("open", "");
  if (scroll) scrollTo(0, scroll);
}

useData(new URL(find("#search").dataset.folder ?? "", location.href));
let waiting = 0;
query.addEventListener("input", () => {
  clearTimeout(waiting);
  waiting = window.setTimeout(update, TYPING_PAUSE_MS);
});
for (const list of ["#results", "#guesses ul"]) {
  find(list).addEventListener("click", () => rememberView(find("#guesses").hasAttribute("open")));
}
find("#reload").addEventListener("click", () => location.reload());
// The link that skips to the content changes the fragment too, and must not clear the search.
window.addEventListener("hashchange", () => (location.hash === "#content" ? update() : restore()));
// The reader may have begun to type before this script was there.
if (query.value) update();
else restore();
