// Requests to the server, and the shapes of its answers.

import { byId } from "./dom.js";

/** @typedef {{color: string, point: string}} Move */
/** @typedef {{black_wins: number, white_wins: number}} Wins */
/** @typedef {{type: string, point: string, to?: string, text?: string}} Mark */
/** @typedef {{text: ?string, tag?: string, source: ?string, node: ?number, symmetry: number, marks: Mark[]}} Comment */
/** @typedef {{black: ?string, white: ?string, date: ?string, result: ?string, move: number}} Facts */
/** @typedef {Facts & {node: number, top_left?: string, bottom_right?: string}} Match */
/** @typedef {Facts & {id: number, root: number, moves: number, main_line: boolean, parent: ?number, played: ?Move,
 *   event: ?string, black_rank: ?string, white_rank: ?string, komi: ?number, node_comments: Comment[]}} Game */
/** @typedef {{size: number[], black_stones: string[], white_stones: string[], ko: ?string, to_play: string,
 *   children: {node: number, played: ?Move}[]}} Position */
/** @typedef {Wins & {games: number, occurrences: number, moves: (Move & Wins & {games: number})[],
 *   comments: Comment[], more_comments: boolean, matches: Match[]}} Lookup */
/** @typedef {Wins & {after_elsewhere: number}} Sequel */
/** @typedef {Wins & {games: number, hits: number, decades: {year: number, games: number}[], matches: Match[],
 *   continuations: {x: number, y: number, black: number, white: number, by_black: Sequel, by_white: Sequel}[]}} Search */
/** @typedef {Record<string, string>} Params */

/** @type {?Promise<void>} Shared by the requests that wait for a token. */
let asking = null;

/** @returns {Promise<void>} */
function askForToken() {
  const dialog = byId("login");
  byId("refused").hidden = !sessionStorage.getItem("token");
  dialog.oncancel = (/** @type {Event} */ event) => event.preventDefault();
  dialog.onclose = () => asking && !dialog.open && dialog.showModal();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onsubmit = (/** @type {any} */ event) => {
      event.preventDefault();
      sessionStorage.setItem("token", event.target.elements.token.value);
      event.target.reset();
      asking = null;
      dialog.close();
      resolve();
    };
  });
}

/** Fails with the server's own cause.
 * @param {string} route @param {Params} params @param {AbortSignal} [signal] @returns {Promise<Response>} */
export async function request(route, params = {}, signal) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    const response = await fetch(`v1/${route}?${new URLSearchParams(params)}`, { headers, signal }).catch(() => {
      throw new Error("The server does not answer.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const reply = await response.json().catch(() => ({}));
      throw new Error(reply.error ?? `The server answered ${response.status}.`);
    }
    if (token === sessionStorage.getItem("token")) await (asking ??= askForToken());
  }
}

/** @param {string} route @param {Params} [params] @param {AbortSignal} [signal] @returns {Promise<any>} */
export const get = async (route, params, signal) => (await request(route, params, signal)).json();
