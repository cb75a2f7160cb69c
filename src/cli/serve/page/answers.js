// The server's answers. Each drawing of the page says which it wants. What it wants and lacks is asked for, what it
// no longer wants is cancelled, and what has come is kept, so the same question is not asked twice.

import { redraw } from "./redraw.js";
import { causeOf, get, pause } from "./server.js";

/** @import {Replies} from "./replies.js" */
/** @import {Params} from "./server.js" */

/**
 * With neither a value nor a fault it is still awaited.
 * @template T
 * @typedef {{value: ?T, fault: ?string}} Answer
 */
/** @typedef {Answer<unknown> & {kind: string, asking: ?AbortController, isOutdated: boolean}} Entry */

/** A held key passes through positions faster than this, so they are never asked about. */
const SETTLE_MS = 50;
/** By kind, so that the lookups along a game do not push out the search that it was opened from. */
const KEPT_OF_A_KIND = 40;

/** @type {Map<string, Entry>} The one that was wanted longest ago comes first. */
const entries = new Map();
/** @type {Set<Entry>} */
const wanted = new Set();

/**
 * @template T
 * @param {string} kind
 * @param {unknown} question Tells it from the others of its kind.
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @returns {Answer<T>}
 */
export function want(kind, question, load) {
  const key = JSON.stringify([kind, question]);
  const entry = entries.get(key) ?? { kind, value: null, fault: null, asking: null, isOutdated: true };
  entries.delete(key);
  entries.set(key, entry);
  wanted.add(entry);
  if (entry.isOutdated && !entry.asking) void fill(entry, load);
  return { value: /** @type {?T} */ (entry.value), fault: entry.fault };
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Params} params
 * @returns {Answer<Replies[Route]>}
 */
export function wantReply(route, params) {
  return want(route, params, (signal) => get(route, params, { signal }));
}

/**
 * @param {Entry} entry
 * @param {(signal: AbortSignal) => Promise<unknown>} load
 * @returns {Promise<void>}
 */
async function fill(entry, load) {
  entry.asking = new AbortController();
  entry.isOutdated = false;
  const { signal } = entry.asking;
  await pause(SETTLE_MS);
  const outcome = await load(signal).then(
    (value) => ({ value, fault: null }),
    (error) => ({ fault: causeOf(error) }),
  );
  if (signal.aborted) return;
  Object.assign(entry, outcome, { asking: null });
  redraw();
}

/**
 * Draws, and then lets go of what the drawing did not want.
 * @param {() => void} draw
 * @returns {boolean} Whether all that it wanted has come, or failed.
 */
export function whileWanting(draw) {
  wanted.clear();
  draw();
  /** @type {Map<string, number>} */
  const kept = new Map();
  for (const [key, entry] of [...entries].reverse()) {
    if (wanted.has(entry)) continue;
    const count = kept.get(entry.kind) ?? 0;
    if (entry.asking || entry.fault || entry.isOutdated || count === KEPT_OF_A_KIND) {
      entry.asking?.abort();
      entries.delete(key);
    } else {
      kept.set(entry.kind, count + 1);
    }
  }
  return [...wanted].every((entry) => !entry.asking);
}

/**
 * Why an answer did not come, of those that this drawing has wanted so far.
 * @returns {?string}
 */
export function firstFault() {
  return [...wanted].find((entry) => entry.fault)?.fault ?? null;
}

/**
 * Asks again for what has failed.
 * @returns {void}
 */
export function retry() {
  for (const entry of entries.values()) {
    if (entry.fault) Object.assign(entry, { fault: null, isOutdated: true });
  }
  redraw();
}

/**
 * Asks again for everything, since the store has changed. The old answers are shown until the new ones come.
 * @returns {void}
 */
export function outdateAll() {
  entries.forEach((entry) => (entry.isOutdated = true));
  redraw();
}
