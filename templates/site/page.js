// What scripts add to any page: Copy buttons, links to headings, and the filter of a list of names.
import { element, find } from "./dom.js";

const COPIED_FOR_MS = 2000;
const PLAIN_WORD = /^[\w./-]*$/;

const announcement = element("p", "", { className: "unseen", role: "status" });
find("main").append(announcement);

/**
 * @param {string} name What the button copies, for those who cannot see where it is.
 * @param {string} text
 * @param {Element} shown What to select instead, where the browser keeps its clipboard from scripts.
 * @returns {HTMLElement}
 */
function copyButton(name, text, shown) {
  const button = element("button", "Copy", { type: "button", className: "copy", ariaLabel: `Copy ${name}` });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
      button.textContent = "Selected: copy it now";
    }
    announcement.textContent = button.textContent;
    setTimeout(() => {
      button.textContent = "Copy";
      announcement.textContent = "";
    }, COPIED_FOR_MS);
  });
  return button;
}

/** @param {Element} block @returns {void} */
function addCopyToBlock(block) {
  if (!block.parentElement?.matches("figure")) {
    const figure = element("figure", "");
    block.replaceWith(figure);
    figure.append(element("figcaption", ""), block);
  }
  // With its last line break, a command would run as soon as it is pasted.
  block.previousElementSibling?.append(copyButton("the code", (block.textContent ?? "").trimEnd(), block));
}

/** Keeps a line from breaking inside a word of code, such as after the dashes of `--force`. @param {Element} code @returns {void} */
function keepWordsWhole(code) {
  const parts = (code.textContent ?? "").split(/(\s+)/);
  code.replaceChildren(...parts.map((part) => (part.trim() ? element("span", part, { className: "word" }) : part)));
}

/** @param {HTMLElement} filter @returns {void} */
function enableFilter(filter) {
  const input = /** @type {HTMLInputElement} */ (find("#filter input"));
  const items = [...document.querySelectorAll(".names li")];
  filter.hidden = false;
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const item of items) {
      const name = item.querySelector("a")?.firstChild?.textContent ?? "";
      item.toggleAttribute("hidden", !name.toLowerCase().includes(wanted));
    }
    find("#filter p").textContent = `${items.filter((item) => !item.hasAttribute("hidden")).length} of ${items.length} shown`;
  });
}

const fix = find(".fix:not(.withdrawn)");
// Without its backticks, between which a shell would run whatever the fix mentions.
const fixText = fix?.querySelector(".typed")?.textContent ?? "";
document.querySelectorAll("article pre:not(.withdrawn pre)").forEach(addCopyToBlock);
document.querySelectorAll("article :not(pre) > code").forEach(keepWordsWhole);
for (const code of document.querySelectorAll(".fix:not(.withdrawn) .typed > code")) {
  // A plain word is a name, and anything else is likely to be typed.
  if (code.textContent && !PLAIN_WORD.test(code.textContent)) code.after(copyButton(code.textContent, code.textContent, code));
}
fix?.prepend(copyButton("the fix", fixText, find(".fix .typed")));
for (const heading of document.querySelectorAll(".prose :is(h2, h3, h4, h5, h6)[id]")) {
  heading.append(element("a", "#", { className: "anchor", href: `#${heading.id}`, ariaLabel: `Link to ${heading.textContent}` }));
}
const filter = document.getElementById("filter");
if (filter) enableFilter(filter);
