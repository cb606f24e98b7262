const { dirname, join } = require("node:path");

module.exports = { timeout: 0, outputDir: join(dirname(process.env.RESULT_FILE), "playwright") };
