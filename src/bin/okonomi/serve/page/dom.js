// Making elements. Strings only ever become text nodes, so nothing from a store is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | ((event: any) => void)>} Attributes Functions are listeners. */

/** @param {Child[]} children @returns {(Node | string)[]} */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Child[]} children @returns {T} */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children @returns {HTMLElement} */
export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children @returns {SVGElement} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** Replaces what an element holds, and hides it if that is nothing.
 * @param {string} id @param {Child[]} children @returns {void} */
export function fill(id, ...children) {
  byId(id).replaceChildren(...present(children));
  byId(id).hidden = present(children).length === 0;
}
