// Prints handoffs a second: get an inbox, send a one-line mail on a new connection, end up holding its code.
const assert = require("node:assert/strict");
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const [client, httpAddress, smtpAddress, count] = process.argv.slice(2);
const catcher = new (require(client).Catcher)({ url: httpAddress, run: "" });
const [host, port] = smtpAddress.split(":");

async function send(to, code) {
  const mail = `From: app@example.com\r\nTo: ${to}\r\nSubject: Sign in\r\n\r\nYour code is ${code}.\r\n.`;
  const commands = ["HELO bench", "MAIL FROM:<app@example.com>", `RCPT TO:<${to}>`, "DATA", mail, "QUIT"];
  const socket = connect({ host, port, noDelay: true });
  for await (const reply of createInterface({ input: socket })) {
    assert.match(reply, /^[23]/);
    if (commands.length > 0) socket.write(`${commands.shift()}\r\n`);
  }
}

let begun = 0;

async function work() {
  while (begun < Number(count)) {
    const code = String(481_516 + begun++);
    const inbox = await catcher.inbox();
    await send(inbox.address, code);
    assert.equal(await inbox.code(), code);
  }
}

const started = performance.now();
Promise.all(Array.from({ length: 32 }, work)).then(() => console.log((begun * 1000) / (performance.now() - started)));
