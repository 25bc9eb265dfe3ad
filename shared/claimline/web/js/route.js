// Where the reader is lives after the `#`, which browsers never send to a server.

export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function address(place) {
  return `/#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

export function go(place) {
  location.assign(address(place));
}

/** Changes the address without drawing the page again or adding to the history. */
export function amend(changes) {
  history.replaceState({ seen: true }, "", address({ ...here(), ...changes }));
}

/** Whether this place in the history was shown before, as after Back or a reload, or a link has just led here. */
export function isRevisit() {
  return Boolean(history.state?.seen);
}

export function redraw() {
  dispatchEvent(new Event("redraw"));
}
