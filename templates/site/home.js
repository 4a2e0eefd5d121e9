// @ts-check
// Shows results as the reader types. Entry text only ever becomes a node's text.
import { search } from "./search.js";

const MAX_GUESSES = 3;

const query = /** @type {HTMLTextAreaElement} */ (document.getElementById("query"));
const verdict = /** @type {HTMLElement} */ (document.getElementById("verdict"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));

/** @param {string} tag @param {string} text @param {object} [properties] @returns {HTMLElement} */
const element = (tag, text, properties) => Object.assign(document.createElement(tag), { textContent: text }, properties);

/** @param {import("./search.js").Hit} hit @returns {HTMLElement} */
function row({ entry, replaces, strong, line }) {
  const item = element("li", "", { className: strong ? "strong" : "" });
  item.append(element("a", entry.title, { href: `p/${entry.id}.html` }));
  if (entry.unsafe) item.append(" ", element("span", "unsafe fix", { className: "badge danger" }));
  item.append(element("samp", line ? `Line ${line.number}: ${line.text}` : entry.symptom));
  if (replaces) item.append(element("small", `Replaces: ${replaces.title}`));
  if (entry.standing) item.append(element("small", entry.standing));
  return item;
}

/** @returns {Promise<void>} */
async function update() {
  const asked = query.value;
  const hits = asked.trim() ? await search(asked, 5).catch(() => null) : [];
  // A later keystroke has its own search under way.
  if (asked !== query.value) return;
  const matches = (hits ?? []).filter((hit) => hit.strong);
  results.replaceChildren(...(matches.length ? matches : (hits ?? []).slice(0, MAX_GUESSES)).map(row));
  if (!hits) verdict.textContent = "The search index could not be loaded. Check your connection, and type again.";
  else if (!asked.trim()) verdict.textContent = "";
  else if (matches.length) verdict.textContent = "This looks known.";
  else verdict.textContent = hits.length ? "Nothing known matches. These are guesses." : "Nothing known matches.";
}

let waiting = 0;
query.addEventListener("input", () => {
  clearTimeout(waiting);
  waiting = window.setTimeout(update, 120);
});
// Going back to this page restores the text, but not the results.
window.addEventListener("pageshow", update);
