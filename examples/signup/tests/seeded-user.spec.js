// Every test signs in as the one user that the app was seeded with. Only that user's newest code works.
import { expect, test } from "catcher-mail/playwright";

const email = "seeded@example.com";

for (let number = 1; number <= 12; number++) {
  const failsEarly = number % 4 === 1;

  test(`the seeded user signs in, ${number}`, async ({ request, newInbox }) => {
    const inbox = await newInbox({ address: email });
    await request.post("/code", { form: { email } });

    // This test's mail is still in the app's queue. The next holder of the address must not get it.
    test.fail(failsEarly);
    if (failsEarly) throw new Error("Failed on purpose, between the action and the claim.");

    const response = await request.post("/code/check", { form: { email, code: await inbox.code() } });
    expect(await response.text()).toContain(`Signed in as ${email}`);
  });
}
