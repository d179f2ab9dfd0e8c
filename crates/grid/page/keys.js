// Keys and buttons. A key goes to the page, whichever control was clicked last.
import { element } from "./dom.js";

/** Someone who moves between the controls with Tab needs their own keys to work them. */
let hasTabbed = false;
addEventListener("keydown", (event) => (hasTabbed ||= event.key === "Tab"));
addEventListener("pointerdown", () => (hasTabbed = false));
addEventListener("keydown", ({ key, target }) => {
  // These end the editing of a field, and give the keys back to the page.
  if (target instanceof HTMLInputElement && ["number", "search"].includes(target.type) && ["Enter", "Escape"].includes(key)) target.blur();
});
addEventListener("change", ({ target }) => {
  // Firefox lets no page take the arrows from a list that has the focus.
  if (target instanceof HTMLSelectElement && !hasTabbed) target.blur();
});

/**
 * Whether the control that has the focus needs this key itself.
 * @param {EventTarget | null} control
 * @param {string} key
 */
function keepsKey(control, key) {
  const type = control instanceof HTMLInputElement ? control.type : "";
  if (type === "search") return true;
  if (type === "number") return /^(\d|arrow.*|home|end)$/.test(key);
  if (!hasTabbed) return false;
  if (control instanceof HTMLButtonElement || type === "checkbox") return key === " ";
  if (type === "range") return /^(arrow|home|end)/.test(key);
  return control instanceof HTMLSelectElement;
}

/** @param {Record<string, () => void>} actions by the key's name in lower case */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!Object.hasOwn(actions, key) || isModified || keepsKey(event.target, key)) return;
    // While the reader is still above the viewer, the keys scroll the page.
    const viewer = element("viewer", HTMLElement);
    if (viewer.hidden || viewer.getBoundingClientRect().top > innerHeight / 10) return;
    event.preventDefault();
    if (event.target instanceof HTMLElement && !hasTabbed) event.target.blur();
    actions[key]();
  });
}

/** @param {Record<string, () => void>} actions by the button's id */
export function bindButtons(actions) {
  for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).addEventListener("click", action);
}
