// Where the player is. The state is the query of the URL, so a link leads to it. What a link does not need, such as
// the length of a list, is kept in the browser's history beside it.

import { byId } from "./elements.js";
import { redraw } from "./redraw.js";

/** A position starts from `size`, `board`, or the `node` or `move` of a `game` or of an uploaded `record`. */
export const POSITION_KEYS = /** @type {const} */ (["size", "board", "game", "record", "node", "move", "moves"]);
/** The area that is searched for, and its options. They end with it. */
export const AREA_KEYS = /** @type {const} */ (["rect", "wild", "swap_colors", "here", "next", "ordered", "orders"]);
/** What was found in the open game: its node, rectangle and colours; or a review's corner, or a report's departure. */
export const FOUND_KEYS = /** @type {const} */ (["match", "hit", "swapped", "corner", "departure"]);
/** These go to the server as they are. */
export const FILTER_KEYS = /** @type {const} */ ([
  "player",
  "opponent",
  "black",
  "white",
  "exact",
  "event",
  "since",
  "until",
  "winner",
  "min_rank",
  "handicap",
  "komi",
  "source",
  "where",
  "main_line",
]);
const LIST_KEYS = /** @type {const} */ (["sort", "contains", "about", "report", "tab"]);
const KEYS = [...POSITION_KEYS, ...AREA_KEYS, ...FOUND_KEYS, ...FILTER_KEYS, ...LIST_KEYS];

/** @typedef {(typeof KEYS)[number]} Key */
/** @typedef {Partial<Record<Key, string>>} State As changes, an empty value removes its key. */
/**
 * @typedef {object} Memory
 * @property {number} pages How many pages of the lists are shown.
 * @property {boolean} allMoves Whether the list of next moves is shown in full.
 * @property {string[]} ahead The steps that were taken back, the next one first.
 * @property {boolean} hasOrigin Whether Back leads to where the open game was opened from.
 * @property {string} followed The link by which this place was left.
 * @property {number[]} scroll The scroll places of the window and of the panel.
 */

/** Browsers refuse a page that rewrites its history at the pace of a held key. */
const WRITE_EVERY_MS = 350;
/** @type {Memory} */
const FRESH = { pages: 1, allMoves: false, ahead: [], hasOrigin: false, followed: "", scroll: [0, 0] };

/** The tabs whose controls stay the same from one position or question to the next. */
const STEADY_TABS = ["filters", "review", "player"];

const panel = byId("panel", HTMLElement);

/** @type {{state: State, memory: Memory}} */
export const place = { state: {}, memory: FRESH };
/** Whether the remembered scroll place has yet to be reached, as the lists are still coming. */
let isReturning = false;
/** Whether the present entry of the history was made by stepping. */
let isStriding = false;
/** @type {?State} What is to hold at the entry that the browser is returning to. */
let carried = null;
let writeTimer = 0;

/**
 * The keys that have a value.
 * @param {State} state
 * @param {readonly Key[]} keys
 * @returns {Record<string, string>}
 */
export function pick(state, keys) {
  return Object.fromEntries(keys.flatMap((key) => (state[key] ? [[key, state[key]]] : [])));
}

/**
 * Whether a game is open.
 * @param {State} state
 * @returns {boolean}
 */
export function isInGame(state) {
  return Boolean(state.game ?? state.record ?? state.node);
}

/**
 * Whose page the Player tab is. The filter comes first, so that the two never disagree.
 * @param {State} state
 * @returns {string | undefined}
 */
export function playerOf(state) {
  return state.player ?? state.about;
}

/**
 * The changes that remove these keys.
 * @param {readonly Key[]} keys
 * @returns {State}
 */
export function without(keys) {
  return Object.fromEntries(keys.map((key) => [key, ""]));
}

/**
 * The address of the state with some changes.
 * @param {State} changes
 * @returns {string}
 */
export function linkTo(changes) {
  const query = new URLSearchParams(pick({ ...place.state, ...changes }, KEYS));
  return `?${query}`.replaceAll("%3A", ":").replaceAll("%2C", ",");
}

/**
 * Goes to another position or question, whose lists start afresh. A visit to a game is one entry of the history,
 * whatever is done in it, so Back always leaves the game.
 * @param {State} changes
 * @param {Partial<Memory>} [memory]
 * @returns {void}
 */
export function go(changes, memory = {}) {
  if (isInGame(place.state)) step(changes, memory);
  else enter(changes, { ahead: place.memory.ahead, ...memory });
}

/**
 * As `go`, for steps back and on. A run of them is one entry of the history.
 * @param {State} changes
 * @param {Partial<Memory>} [memory]
 * @returns {void}
 */
export function stride(changes, memory = {}) {
  if (isStriding) step(changes, memory);
  else go(changes, memory);
  isStriding = true;
}

/**
 * As `go`, but never with an entry of its own in the history.
 * @param {State} changes
 * @param {Partial<Memory>} [memory]
 * @returns {void}
 */
export function step(changes, memory = {}) {
  const { ahead, hasOrigin } = place.memory;
  const { tab = "" } = place.state;
  const isSteady = STEADY_TABS.includes(tab) || place.state.orders;
  if (!isSteady || (changes.tab ?? tab) !== tab) panel.scrollTop = 0;
  adjust(changes, { ...FRESH, ahead, hasOrigin, ...memory });
}

/**
 * As `go`, but with an entry of its own in the history even in a game.
 * @param {State} changes
 * @param {Partial<Memory>} [memory]
 * @returns {void}
 */
export function enter(changes, memory = {}) {
  if (linkTo(changes) === linkTo({})) return;
  write();
  isStriding = false;
  history.pushState({ ...FRESH, ...memory }, "", linkTo(changes));
  step(changes, { ...FRESH, ...memory });
}

/**
 * Changes how the same place is shown.
 * @param {State} changes
 * @param {Partial<Memory>} [memory]
 * @returns {void}
 */
export function adjust(changes, memory = {}) {
  place.state = pick({ ...place.state, ...changes }, KEYS);
  place.memory = { ...place.memory, ...memory };
  isReturning = false;
  redraw();
  writeSoon();
}

/**
 * Returns to the entry before this one. No write is left waiting, since it could come while the browser is on its way.
 * @param {readonly Key[]} kept These keep their present values.
 * @returns {void}
 */
export function goBack(kept) {
  carried = { ...without(kept), ...pick(place.state, kept) };
  write();
  history.back();
}

/** @returns {void} */
function writeSoon() {
  writeTimer ||= setTimeout(write, WRITE_EVERY_MS);
}

/** @returns {void} */
function write() {
  cancelWrite();
  if (!isReturning) place.memory = { ...place.memory, scroll: [scrollY, panel.scrollTop] };
  history.replaceState(place.memory, "", linkTo({}));
}

/** @returns {void} */
function cancelWrite() {
  clearTimeout(writeTimer);
  writeTimer = 0;
}

/** @returns {void} */
function read() {
  cancelWrite();
  place.state = pick(Object.fromEntries(new URLSearchParams(location.search)), KEYS);
  place.memory = { ...FRESH, ...history.state };
  isReturning = true;
  isStriding = false;
  if (carried) enter(carried);
  carried = null;
  redraw();
}

/**
 * The history cannot be trusted with a reload. It may be a step behind, and if it is written while the reload is under
 * way, the browser forgets the entry's memory.
 * @returns {void}
 */
function carryOverReloads() {
  const [arrival] = performance.getEntriesByType("navigation");
  const isReload = arrival instanceof PerformanceNavigationTiming && arrival.type === "reload";
  /** @type {?{link: string, memory: Memory}} */
  const left = JSON.parse(sessionStorage.getItem("place") ?? "null");
  sessionStorage.removeItem("place");
  if (isReload && left) history.replaceState(left.memory, "", left.link);
  addEventListener("pagehide", () => {
    sessionStorage.setItem("place", JSON.stringify({ link: linkTo({}), memory: place.memory }));
  });
}

/**
 * Keeps the page and the panel as long as their scroll places need. If either got shorter, the browser would scroll,
 * and put something else under the pointer.
 * @returns {void}
 */
export function holdScroll() {
  document.body.style.setProperty("--held", `${scrollY > 0 ? scrollY + innerHeight : 0}px`);
  panel.style.setProperty("--held", `${panel.scrollTop > 0 ? panel.scrollTop + panel.clientHeight : 0}px`);
}

/**
 * Gives the player back their scroll place and their focus, until the page is complete.
 * @param {boolean} isComplete
 * @returns {void}
 */
export function restorePlace(isComplete) {
  if (!isReturning) return;
  const { scroll, followed } = place.memory;
  scrollTo(0, scroll[0]);
  panel.scrollTop = scroll[1];
  [...panel.querySelectorAll("a")].find((link) => link.search === followed)?.focus({ preventScroll: true });
  isReturning = !isComplete;
}

/**
 * Starts from the page's address, and follows Back and Forward.
 * @returns {void}
 */
export function followHistory() {
  history.scrollRestoration = "manual";
  carryOverReloads();
  addEventListener("popstate", read);
  addEventListener("scroll", writeSoon, { capture: true });
  for (const ownScrolling of ["wheel", "touchmove"]) {
    addEventListener(ownScrolling, () => (isReturning = false), { passive: true });
  }
  read();
}
