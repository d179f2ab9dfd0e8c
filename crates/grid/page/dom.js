// Elements, text and keys.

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
 * Whether the control that has the focus needs this key itself.
 * @param {EventTarget | null} control
 * @param {string} key
 */
function keepsKey(control, key) {
  const type = control instanceof HTMLInputElement ? control.type : "";
  if (control instanceof HTMLButtonElement || type === "checkbox") return key === " ";
  if (type === "range") return /^(arrow|home|end)/.test(key);
  if (control instanceof HTMLSelectElement || type === "number") return !/^( |arrowleft|arrowright)$/.test(key);
  return false;
}

/** @param {Record<string, () => void>} actions by the key's name in lower case */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!Object.hasOwn(actions, key) || isModified || keepsKey(event.target, key)) return;
    if (element("viewer", HTMLElement).hidden) return;
    event.preventDefault();
    actions[key]();
  });
}

/** @param {Record<string, () => void>} actions by the button's id */
export function bindButtons(actions) {
  for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).addEventListener("click", action);
}
