// Everything is kept in memory, passwords as they were typed: this app is only here to be tested.
import { randomInt, randomUUID } from "node:crypto";
import { form, page } from "./pages.js";

/** Each route takes the request's fields and the visitor's session, and gives a page. */
export function routes(mail) {
  const passwords = new Map();
  const codes = new Map();
  const tokens = new Map();

  function issue(purpose, grant) {
    const token = randomUUID();
    tokens.set(`${purpose} ${token}`, grant);
    return token;
  }

  /** A token works once. */
  function redeem(purpose, token, use) {
    const grant = tokens.get(`${purpose} ${token}`);
    return tokens.delete(`${purpose} ${token}`) ? use(grant) : page("This link is no longer valid");
  }

  const home = ({ email }) => (email ? page(`Signed in as ${email}`, form("/invite", "Invite", ["email"])) : page("Signed out"));
  const signIn = (session, email) => home(Object.assign(session, { email }));

  return {
    "GET /": (_, session) => home(session),

    "GET /signup": () => page("Sign up", form("/signup", "Sign up", ["email", "password"])),
    "POST /signup"({ email, password }) {
      mail.welcome(email);
      mail.verification(email, issue("verify", { email, password }));
      return page("Check your mail");
    },
    "GET /verify": ({ token }, session) =>
      redeem("verify", token, ({ email, password }) => {
        passwords.set(email, password);
        return signIn(session, email);
      }),

    "GET /login": () => page("Sign in", form("/login", "Sign in", ["email", "password"])),
    "POST /login": ({ email, password }, session) =>
      passwords.has(email) && passwords.get(email) === password ? signIn(session, email) : page("Wrong email or password"),

    "GET /code": () => page("Sign in by code", form("/code", "Send code", ["email"])),
    "POST /code"({ email }) {
      codes.set(email, String(randomInt(100_000, 1_000_000))); // only the newest code works
      mail.code(email, codes.get(email));
      return page("Enter your code", form("/code/check", "Sign in", ["code"], { email }), form("/code", "Resend", [], { email }));
    },
    "POST /code/check": ({ email, code }, session) =>
      codes.get(email) === code && codes.delete(email) ? signIn(session, email) : page("Wrong code"),

    "GET /forgot": () => page("Forgot password", form("/forgot", "Send link", ["email"])),
    "POST /forgot"({ email }) {
      if (passwords.has(email)) mail.reset(email, issue("reset", { email }));
      return page("Check your mail");
    },
    "GET /reset": ({ token }) => page("Choose a password", form("/reset", "Save", ["password"], { token })),
    "POST /reset": ({ token, password }) =>
      redeem("reset", token, ({ email }) => {
        passwords.set(email, password);
        return page("Password changed");
      }),

    "POST /order"({ email }) {
      mail.order(email, randomInt(100_000, 1_000_000));
      return page("Thank you");
    },

    "POST /invite"({ email }, session) {
      if (!session.email) return home(session);
      mail.invitation(email, session.email, issue("join", { email, host: session.email }));
      return page("Invitation sent");
    },
    "GET /join": ({ token }, session) =>
      session.email
        ? page("Sign out to accept an invitation")
        : redeem("join", token, ({ email, host }) => {
            session.email = email;
            return page(`${email} joined the team of ${host}`);
          }),
  };
}
