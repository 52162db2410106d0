// The view lives in the address, so that Back, Forward and a shared link work.
//
// show: a gene or ion. as: "measured" or "denoised". layer: what is drawn if no feature is.
// cut: the level or number of regions. region: the chosen one. at: the middle and the zoom.

const listeners = [];

export const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const onAddress = (listener) => listeners.push(listener);

const notify = () => Promise.all(listeners.map((listener) => listener()));

function written(changes) {
  const entries = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries).toString().replaceAll("%2C", ",")}`;
}

/** Change some parts, and remove those that are empty. */
export function go(changes) {
  const hash = written(changes);
  if (hash !== written({})) history.pushState(history.state, "", hash);
  return notify();
}

/** As `go`, but with no step in the history and nothing drawn again. */
export const note = (changes) => history.replaceState(history.state, "", written(changes));

/** As `go`, from further down the page. */
export function visit(changes) {
  go(changes);
  document.getElementById("explorer").scrollIntoView();
}

addEventListener("popstate", notify);
