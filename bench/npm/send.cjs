const assert = require("node:assert/strict");
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const [host, port] = process.env.SMTP_ADDRESS.split(":");

/** Sends a one-line mail on a new connection. */
exports.send = async function send(to, code) {
  const mail = `From: app@example.com\r\nTo: ${to}\r\nSubject: Sign in\r\n\r\nYour code is ${code}.\r\n.`;
  const commands = ["HELO bench", "MAIL FROM:<app@example.com>", `RCPT TO:<${to}>`, "DATA", mail, "QUIT"];
  const socket = connect({ host, port, noDelay: true });
  for await (const reply of createInterface({ input: socket })) {
    assert.match(reply, /^[23]/);
    if (commands.length > 0) socket.write(`${commands.shift()}\r\n`);
  }
};
