// Writes handoffs a second to RESULT_FILE: get an inbox, send a mail, end up holding its code.
// The arguments are a key of `callers`, and how many handoffs run at once.
const assert = require("node:assert/strict");
const { writeFileSync } = require("node:fs");
const { catcherTasks } = require("../../clients/js/dist/cypress.js");
const { Catcher } = require("../../clients/js/dist/index.js");
const { send } = require("./send.cjs");

const catcher = new Catcher({ run: "" });
const tasks = catcherTasks({ run: "", receiptsFolder: false });
const callers = {
  code: { inbox: () => catcher.inbox(), code: (inbox) => inbox.code() },
  message: { inbox: () => catcher.inbox(), code: async (inbox) => (await inbox.message()).code },
  cypress: { inbox: () => tasks.createInbox(), code: (inbox) => tasks.waitForCode({ inbox }) },
};

const [callerName, atOnce] = process.argv.slice(2);
const caller = callers[callerName];
let begun = 0;

async function work() {
  while (begun < Number(process.env.HANDOFFS)) {
    const code = String(481_516 + begun);
    begun++;
    const inbox = await caller.inbox();
    await send(inbox.address, code);
    assert.equal(await caller.code(inbox), code);
  }
}

const started = performance.now();
Promise.all(Array.from({ length: Number(atOnce) }, work)).then(() => {
  writeFileSync(process.env.RESULT_FILE, String((begun * 1000) / (performance.now() - started)));
});
