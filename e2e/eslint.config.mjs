import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // Browser globals too: tests hand functions to the page.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
