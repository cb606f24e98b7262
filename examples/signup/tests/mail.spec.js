import { expect, test } from "catcher-mail/playwright";

async function submit(page, button, fields = {}) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
  await page.getByRole("button", { name: button }).click();
}

const expectHeading = (page, text) => expect(page.getByRole("heading")).toHaveText(text);

/** The app sends a welcome mail too, which has links of its own and may come first. */
async function signUp(page, inbox) {
  await page.goto("/signup");
  await submit(page, "Sign up", { Email: inbox.address, Password: "first password" });
  await page.goto(await inbox.link({ about: "verification email" }));
}

async function askForCode(page, inbox) {
  await page.goto("/code");
  await submit(page, "Send code", { Email: inbox.address });
}

test("a verification link finishes the sign-up", async ({ page, inbox }) => {
  await signUp(page, inbox);
  await expectHeading(page, `Signed in as ${inbox.address}`);
  await inbox.expectCount(2, { settleMs: 250 });
});

test("a one-time code signs in", async ({ page, inbox }) => {
  const { code } = await inbox.within({ totalMs: 25_000 }, () => askForCode(page, inbox), { code: { length: 6 } });
  await submit(page, "Sign in", { Code: code });
  await expectHeading(page, `Signed in as ${inbox.address}`);
});

test("a resent code works, on an address that tests share", async ({ page, newInbox }) => {
  const inbox = await newInbox({ address: "admin@example.com" });
  await askForCode(page, inbox);
  await inbox.code();

  await inbox.trigger();
  await submit(page, "Resend");
  await submit(page, "Sign in", { Code: await inbox.code() });
  await expectHeading(page, "Signed in as admin@example.com");
});

test("a reset link sets a new password", async ({ page, inbox, openLink }) => {
  await signUp(page, inbox);
  await page.goto("/forgot");
  await submit(page, "Send link", { Email: inbox.address });

  const tab = await openLink(await inbox.link({ about: "password reset" }), { in: "tab" });
  await submit(tab, "Save", { Password: "second password" });
  await expectHeading(tab, "Password changed");

  await page.goto("/login");
  await submit(page, "Sign in", { Email: inbox.address, Password: "second password" });
  await expectHeading(page, `Signed in as ${inbox.address}`);
});

test("an invitation is accepted in a browser of its own", async ({ page, inbox, newInbox, openLink }) => {
  const guest = await newInbox();
  await signUp(page, inbox);
  await submit(page, "Invite", { Email: guest.address });

  const guestPage = await openLink(await guest.link(), { in: "context" });
  await expectHeading(guestPage, `${guest.address} joined the team of ${inbox.address}`);

  await page.goto("/");
  await expectHeading(page, `Signed in as ${inbox.address}`);
});
