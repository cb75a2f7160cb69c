// Describing elements, and bringing the page in line with a description. An element that is still described stays
// the same element, so it keeps its focus, its scroll place and what was typed in it. Strings only ever become text
// nodes, so nothing from a store is read as markup.

/** @typedef {string | number | boolean | null | undefined | ((event: never) => void)} Value */
/** @typedef {Record<string, Value>} Attributes A function is a handler, such as `onclick`. False leaves one out. */
/** @typedef {{tag: string, attributes: Attributes, children: Child[]}} Description */
/** @typedef {Description | string | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";

/** @type {WeakMap<Node, Description>} What each element was last described as. */
const described = new WeakMap();

/**
 * Describes an element. One whose `key` has changed is made anew.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {Description}
 */
export function element(tag, attributes, ...children) {
  return { tag, attributes, children: children.flat() };
}

/**
 * Makes an element's children those that are described. A child that is left out holds its place as empty text, so
 * the ones after it stay themselves.
 * @param {Element} parent
 * @param {Child[]} children
 * @returns {void}
 */
export function patch(parent, children) {
  const present = [...parent.childNodes];
  present.slice(children.length).forEach((node) => node.remove());
  for (const [place, child] of children.entries()) {
    const old = present.at(place);
    const node = child && typeof child === "object" ? asElement(parent, old, child) : asText(old, child || "");
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  }
}

/**
 * @param {Node | undefined} old
 * @param {string} text
 * @returns {Text}
 */
function asText(old, text) {
  return old instanceof Text && old.data === text ? old : new Text(text);
}

/**
 * @param {Element} parent
 * @param {Node | undefined} old
 * @param {Description} wanted
 * @returns {Element}
 */
function asElement(parent, old, wanted) {
  const before = old && described.get(old);
  const isKept =
    old instanceof Element && before?.tag === wanted.tag && before.attributes.key === wanted.attributes.key;
  const isSvg = wanted.tag === "svg" || parent.namespaceURI === SVG;
  const node = isKept ? old : document.createElementNS(isSvg ? SVG : HTML, wanted.tag);
  const had = isKept ? before.attributes : {};
  // A select takes a value only once it has its options.
  patch(node, wanted.children);
  for (const name of Object.keys({ ...had, ...wanted.attributes })) {
    if (name !== "key" && had[name] !== wanted.attributes[name]) set(node, name, wanted.attributes[name]);
  }
  described.set(node, wanted);
  return node;
}

/**
 * @param {Element} node
 * @param {string} name
 * @param {Value} value
 * @returns {void}
 */
function set(node, name, value) {
  // The page's security policy forbids the style attribute, but not the property.
  if (name.startsWith("on") || ["value", "checked", "style"].includes(name)) Reflect.set(node, name, value ?? "");
  else if (value === false || value === null || value === undefined) node.removeAttribute(name);
  else node.setAttribute(name, String(value));
}

/**
 * An element that index.html has.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new TypeError(`The page has no ${kind.name} #${id}.`);
}

/**
 * Whether an event is meant for a field of text, where copying and pasting do their usual work.
 * @param {Event} event
 * @returns {boolean}
 */
export function isInTextField({ target }) {
  return target instanceof Element && target.closest("input:not([type=range]), textarea") !== null;
}
