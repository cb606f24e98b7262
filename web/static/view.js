// Which view is shown. The URL says all: q, before and after are the list's, the rest the pane's.
import { address } from "./server.js";

const listParameters = ["q", "before", "after"];

/** The URL with one's list and another's pane. */
export function combine(list, pane) {
  const url = new URL(pane.pathname + pane.search, location.origin);
  for (const name of listParameters) {
    const value = new URLSearchParams(list.search).get(name);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url;
}

export const home = address("/");
export const listOf = (url) => combine(url, home);
export const paneOf = (url) => combine(home, url);
export const searchOf = (url) => url.searchParams.get("q") ?? "";

export const view = {
  shown: combine(location, location),
  wanted: combine(location, location), // differs from shown while a view is loading, or waits for catcher to come back
};

export const currentSearch = () => searchOf(view.shown);
