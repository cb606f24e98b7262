export * from "../playwright.js";
