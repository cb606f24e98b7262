// Shows times in the reader's zone and language.
const formatter = (options) => new Intl.DateTimeFormat(undefined, options);
const minutes = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const seconds = { ...minutes, second: "2-digit" };
const exact = { ...seconds, fractionalSecondDigits: 3 };
const day = { day: "numeric", month: "short" };
const date = { ...day, year: "numeric" };

// For each format: today's and another day's, each without and with milliseconds.
const formats = {
  short: [[seconds, exact], [{ ...day, ...minutes }, { ...day, ...exact }]],
  long: [[{ ...date, ...seconds }, { ...date, ...exact }]],
  clock: [[exact, exact]],
};
const made = new Map();

export function localise(root) {
  const today = new Date().toDateString();
  const precision = document.documentElement.dataset.exact ? 1 : 0;
  for (const element of root.querySelectorAll("time[data-format]")) {
    const time = new Date(element.dateTime);
    const options = formats[element.dataset.format].at(time.toDateString() === today ? 0 : -1)[precision];
    if (!made.has(options)) made.set(options, formatter(options));
    element.textContent = made.get(options).format(time);
    element.title = element.dateTime;
  }
}

/** A row of today shows no date, so times are written again when the day changes. */
export function startTimes() {
  let day = new Date().toDateString();
  setInterval(() => {
    if (day === new Date().toDateString()) return;
    day = new Date().toDateString();
    localise(document);
  }, 1000);
}
