export const escape = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const inputs = {
  email: '<label>Email <input name="email" type="email" required></label>',
  password: '<label>Password <input name="password" type="password" required></label>',
  code: '<label>Code <input name="code" required></label>',
};

/** A form with the named inputs, and any hidden values. */
export function form(action, button, names, hidden = {}) {
  const values = Object.entries(hidden).map(([name, value]) => `<input type="hidden" name="${name}" value="${escape(value)}">`);
  return `<form method="post" action="${action}">${[...values, ...names.map((name) => inputs[name])].join("")}<button>${button}</button></form>`;
}

export function page(heading, ...forms) {
  return `<!doctype html><html lang="en"><title>Acme</title><link rel="icon" href="data:,">
<nav><a href="/signup">Sign up</a> <a href="/login">Sign in</a> <a href="/code">Sign in by code</a> <a href="/forgot">Forgot password</a></nav>
<h1>${escape(heading)}</h1>${forms.join("")}`;
}
