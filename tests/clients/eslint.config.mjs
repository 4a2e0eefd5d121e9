// Run from the top of the repository, as .ci/run does.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["templates/site/*.js"], languageOptions: { globals: globals.browser } },
  // Parts of the browser test run in the page.
  { files: ["tests/clients/*.mjs"], languageOptions: { globals: { ...globals.node, document: "readonly", window: "readonly" } } },
];
