// Keeps a page's state in its address, so that a reload or a shared link shows the same moment.

/** Browsers refuse an address that changes much more often. */
const ADDRESS_PERIOD_MS = 300;

/** @type {string | undefined} */
let pendingAddress;
let isResting = false;

function writeAddress() {
  isResting = pendingAddress !== undefined && pendingAddress !== location.hash;
  if (!isResting) return;
  history.replaceState(history.state, "", pendingAddress);
  setTimeout(writeAddress, ADDRESS_PERIOD_MS);
}

/**
 * It replaces the present entry of the history, so that one press of Back leaves the page.
 * @param {Record<string, string | number | undefined>} parts those that are undefined are left out
 */
export function keepAddress(parts) {
  const given = Object.entries(parts).filter(([, value]) => value !== undefined);
  pendingAddress = `#${given.map(([name, value]) => `${name}=${value}`).join("&")}`;
  if (!isResting) writeAddress();
}

/**
 * The numbers that the address gives under a name. If any is no number, there are none.
 * @param {string} name
 */
export function numbersInAddress(name) {
  const words = new URLSearchParams(location.hash.slice(1)).get(name)?.split(",") ?? [];
  return words.every((word) => /^\d{1,15}(\.\d+)?$/.test(word)) ? words.map(Number) : [];
}

/**
 * @param {string} name
 * @returns {number | undefined}
 */
export const wholeInAddress = (name) => numbersInAddress(name).map(Math.floor).at(0);

/** @param {() => void} open called now, and whenever the reader changes the address */
export function followAddress(open) {
  addEventListener("popstate", () => {
    pendingAddress = undefined;
    open();
  });
  open();
}
