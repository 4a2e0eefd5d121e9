// Showing a search's hits. A match is a card; a guess is a plain line that says what it is.
import { element, find } from "./dom.js";

/** @typedef {import("./search.js").Hit} Hit */

/**
 * @param {Hit[]} matches
 * @param {Hit[]} guesses
 * @param {boolean} areGuessesOpen
 * @returns {void}
 */
export function showHits(matches, guesses, areGuessesOpen) {
  find("#results").replaceChildren(...matches.map(row));
  find("#guesses ul").replaceChildren(...guesses.map(row));
  find("#guesses summary").textContent =
    guesses.length === 1 ? "1 guess, which may be another problem" : `${guesses.length} guesses, which may be other problems`;
  find("#guesses").hidden = guesses.length === 0;
  find("#guesses").toggleAttribute("open", areGuessesOpen);
}

/** @param {Hit} hit @returns {HTMLElement} */
function row({ entry, replaces, strong, line }) {
  const item = element("li", strong ? "" : "Guess: ", { className: strong ? "strong" : "" });
  item.append(element("a", entry.title, { href: `p/${entry.id}.html` }));
  if (entry.unsafe) item.append(" ", element("span", "dangerous command", { className: "badge danger" }));
  item.append(element("samp", line ? `Line ${line.number}: ${line.text}` : entry.symptom));
  if (replaces) item.append(element("small", `Replaces: ${replaces.title}`));
  if (entry.standing) item.append(element("small", entry.standing));
  // Beside a guess, a confirmation would seem to vouch for the guessing.
  if (!strong) return item;
  const { people, sandbox, failures, age } = entry.evidence;
  for (const sentence of [people, sandbox]) {
    if (sentence) item.append(element("small", sentence, { className: "confirmed" }));
  }
  if (failures) item.append(element("small", failures, { className: "refuted" }));
  item.append(element("small", age));
  return item;
}
