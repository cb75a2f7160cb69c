// The state that belongs to the moment, and that neither a link nor Back brings back.

import { redraw } from "./redraw.js";

/** @typedef {"play" | "area" | "wildcard" | "B" | "W" | "erase"} Tool What a click on the board does. */
/**
 * @typedef {object} Screen
 * @property {Tool} tool
 * @property {?string} corner The first corner of an area that is selected by two taps.
 * @property {string} notice A message that passes.
 * @property {?{field: string, text: string}} typing The player's name that is being typed.
 */

const NOTICE_MS = 6000;

/** @type {Screen} */
export const screen = { tool: "play", corner: null, notice: "", typing: null };
let noticeTimer = 0;

/**
 * @param {Partial<Screen>} changes
 * @returns {void}
 */
export function show(changes) {
  Object.assign(screen, changes);
  redraw();
}

/**
 * @param {Tool} tool
 * @returns {void}
 */
export function useTool(tool) {
  show({ tool, corner: null });
}

/**
 * @param {string} notice
 * @returns {void}
 */
export function tell(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => show({ notice: "" }), NOTICE_MS);
  show({ notice });
}
