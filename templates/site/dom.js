// Finding and making elements. Entry text only ever becomes a node's text.

/** The element that the page is known to have. @param {string} selector @returns {HTMLElement} */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} tag @param {string} text @param {object} [properties] @returns {HTMLElement} */
export const element = (tag, text, properties) => Object.assign(document.createElement(tag), { textContent: text }, properties);
