// Elements, text, and other small helpers.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  element(id, HTMLElement).textContent = text;
}

/**
 * Shows a line that names as many things as its box has room for.
 * @param {string} id
 * @param {number} most
 * @param {(most: number) => string} describe
 */
export function showFitting(id, most, describe) {
  const box = element(id, HTMLElement);
  do box.textContent = describe(most);
  while (--most > 0 && box.scrollHeight > box.clientHeight + 1);
}

/**
 * Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {number} colour as 0xRRGGBB */
export const cssColour = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/** @param {number} colour */
export function swatch(colour) {
  const made = create("span", "swatch");
  made.style.background = cssColour(colour);
  return made;
}

/**
 * Shows a number in a field, unless the reader is typing there.
 * @param {HTMLInputElement} field
 * @param {number} value
 */
export function showNumber(field, value) {
  if (document.activeElement !== field) field.valueAsNumber = value;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * A function that does its work again only when its arguments have changed.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} work
 * @returns {(...values: Arguments) => Result}
 */
export function memoised(work) {
  /** @type {{key: string, result: Result} | undefined} */
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (last?.key !== key) last = { key, result: work(...values) };
    return last.result;
  };
}
