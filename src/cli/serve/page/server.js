// Requests to the server, with its token if it needs one.

import { byId } from "./elements.js";

/** @import {Replies} from "./replies.js" */
/** @typedef {Record<string, string>} Params */
/** @typedef {{signal?: AbortSignal, body?: Blob}} Options A request with a body is a POST. */

/** How often a request is sent to a server that is busy. */
const BUSY_TRIES = 5;
const BUSY_PAUSE_MS = 1000;
/** The server gives no connection longer, but a browser may ask again on another without a word. */
const PATIENCE_MS = 180_000;

/** @type {?Promise<void>} Shared by the requests that wait for a token. */
let asking = null;

/** @returns {Promise<void>} */
function askForToken() {
  const dialog = byId("login", HTMLDialogElement);
  const field = byId("token", HTMLInputElement);
  byId("refused", HTMLElement).hidden = !sessionStorage.getItem("token");
  // Nothing works without the token, so Escape does not dismiss the dialog.
  dialog.onclose = () => dialog.showModal();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("token", field.value.trim());
      field.value = "";
      asking = null;
      dialog.onclose = null;
      dialog.close();
      resolve();
    };
  });
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @returns {never} */
function brokeOff() {
  throw new Error("The server's answer broke off.");
}

/**
 * Gives the whole reply, or fails with the server's own cause.
 * @param {string} route
 * @param {Params} params
 * @param {Options} [options]
 * @returns {Promise<Blob>}
 */
export async function request(route, params, { signal, body } = {}) {
  const address = `v1/${route}?${new URLSearchParams(params)}`;
  const method = body ? "POST" : "GET";
  let tries = 1;
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    const ending = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]);
    const response = await fetch(address, { method, headers, body, signal: ending }).catch((error) => {
      const isLate = error instanceof DOMException && error.name === "TimeoutError";
      throw new Error(isLate ? "No answer came in three minutes. Try fewer games." : "The server does not answer.");
    });
    if (response.ok) return response.blob().catch(brokeOff);
    if (response.status === 401) {
      if (token === sessionStorage.getItem("token")) await (asking ??= askForToken());
    } else if (response.status === 429 && tries < BUSY_TRIES) {
      tries += 1;
      await pause(BUSY_PAUSE_MS);
    } else {
      /** @type {{error?: string}} A proxy's refusal is not JSON. */
      const refusal = await response.json().catch(() => ({}));
      throw new Error(refusal.error ?? `The server answered ${response.status}.`);
    }
  }
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Params} params
 * @param {Options} [options]
 * @returns {Promise<Replies[Route]>}
 */
export async function get(route, params, options) {
  return new Response(await request(route, params, options)).json().catch(brokeOff);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
