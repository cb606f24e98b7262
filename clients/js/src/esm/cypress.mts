export * from "../cypress.js";
