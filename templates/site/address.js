// A search's address. The text is in the fragment, which a browser sends to no server.
import { excerpt } from "./excerpt.js";

/** Longer addresses are cut by chat programs. */
const MAX_FRAGMENT_LENGTH = 3000;

/** @param {string} text @returns {string} */
const fragmentOf = (text) => `#${new URLSearchParams({ q: text })}`;

/**
 * The search that this page was left with, or else the one in its address.
 * @returns {{text: string, scroll: number, areGuessesOpen: boolean}}
 */
export function recall() {
  const text = history.state?.text ?? new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
  return { text, scroll: history.state?.scroll ?? 0, areGuessesOpen: history.state?.areGuessesOpen ?? false };
}

/**
 * Puts a search in the address, masked and cut for sharing. The whole text stays in the tab's history.
 * @param {string} text
 * @param {import("./output.js").Line[]} errors
 * @returns {boolean} Whether the address has only part of the text.
 */
export function remember(text, errors) {
  const shared = excerpt(text, errors, (part) => fragmentOf(part).length <= MAX_FRAGMENT_LENGTH);
  const address = text.trim() ? fragmentOf(shared.text) : location.pathname;
  // The browser would scroll before the results are back, and so land past them.
  history.scrollRestoration = text.trim() ? "manual" : "auto";
  try {
    history.replaceState({ text }, "", address);
  } catch {
    // The text is over the browser's limit for its history.
    history.replaceState(null, "", address);
  }
  return shared.isCut;
}

/** Notes how far the page is scrolled and unfolded, for coming back to it. @param {boolean} areGuessesOpen @returns {void} */
export function rememberView(areGuessesOpen) {
  history.replaceState({ ...history.state, scroll: scrollY, areGuessesOpen }, "");
}
