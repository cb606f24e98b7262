// The ES modules re-export the CommonJS build, so that `instanceof` holds in a project that loads both.
export * from "../index.js";
