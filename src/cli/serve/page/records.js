// The open game: one of the store's, or a record that the player has brought. Such a record stays in this tab, and
// the server is sent it with each question.

import { want } from "./answers.js";
import { treeOf } from "./go/tree.js";
import { FILTER_KEYS, pick } from "./place.js";
import { get } from "./server.js";

/** @import {Answer} from "./answers.js" */
/** @import {Tree} from "./go/tree.js" */
/** @import {State} from "./place.js" */
/** @import {RecordPage, Review, Shown} from "./replies.js" */
/** @import {Params} from "./server.js" */
/** @typedef {{id: string, base64: string, encoding?: string}} Kept */

/** The server's limit. */
const MAX_RECORD_BYTES = 1 << 20;
/** Each has up to 4 MiB. The largest game that a store takes needs half of them, unless it is full of marks. */
const MAX_PAGES = 32;

/**
 * Keeps a record in place of the last one, so that it outlasts a reload.
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {string} [encoding]
 * @returns {Promise<string>} The value of `record` that names it.
 */
export async function keepRecord(file, signal, encoding) {
  if (file.size > MAX_RECORD_BYTES) throw new Error("The record is over the limit of 1 MiB.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  // One that cannot be read must not take the place of one that can.
  await get("record", { limit: "0", ...(encoding && { encoding }) }, { signal, body: file });
  const id = Date.now().toString(36);
  sessionStorage.setItem("record", JSON.stringify({ id, base64, encoding }));
  return id;
}

/**
 * How a request names the open game.
 * @param {State} state
 * @returns {{params: Params, body?: Blob}}
 */
function sourceOf(state) {
  if (!state.record) return { params: pick(state, ["game"]) };
  /** @type {?Kept} */
  const kept = JSON.parse(sessionStorage.getItem("record") ?? "null");
  if (kept?.id !== state.record) throw new Error("This tab no longer has the record. Open it again.");
  const body = new Blob([Uint8Array.from(atob(kept.base64), (letter) => letter.charCodeAt(0))]);
  return { params: kept.encoding ? { encoding: kept.encoding } : {}, body };
}

/**
 * @param {State} state
 * @returns {Answer<Tree>}
 */
export function wantTree(state) {
  return want("record", [state.record, state.game], async (signal) => {
    const { params, body } = sourceOf(state);
    /** @type {RecordPage[]} */
    const pages = [];
    while (pages.length < MAX_PAGES) {
      const offset = String(pages.at(-1)?.next_offset ?? 0);
      const page = await get("record", { ...params, offset }, { signal, body });
      pages.push(page);
      if (page.next_offset === undefined) return treeOf(pages);
    }
    throw new Error("The game is too large to show.");
  });
}

/**
 * Compares the open game with the others that the filters keep.
 * @param {State} state
 * @param {Params} more
 * @param {AbortSignal} [signal]
 * @returns {Promise<Review>}
 */
export async function getReview(state, more, signal) {
  const { params, body } = sourceOf(state);
  return get("review", { ...params, ...pick(state, FILTER_KEYS), ...more }, { signal, body });
}

/**
 * The diagram of one of the open game's nodes, with the record's marks.
 * @param {State} state
 * @param {number} at
 * @param {AbortSignal} signal
 * @returns {Promise<RecordPage>}
 */
export async function getFigure(state, at, signal) {
  const { params, body } = sourceOf(state);
  return get("record", { ...params, limit: "0", svg: "1", at: String(at) }, { signal, body });
}

/**
 * @param {State} state
 * @returns {Answer<Review>}
 */
export function wantReview(state) {
  return want("review", pick(state, ["record", "game", ...FILTER_KEYS]), (signal) => getReview(state, {}, signal));
}

/**
 * A node of the store, with its game, its board and the comment in its record.
 * @param {string} node
 * @returns {Answer<Shown>}
 */
export function wantNode(node) {
  const route = /** @type {"nodes"} */ (`nodes/${encodeURIComponent(node)}`);
  return want("node", node, (signal) => get(route, { limit: "1" }, { signal }));
}
