// The store as a whole: how many games it has, and whether it has changed.

import { outdateAll } from "./answers.js";
import { sizeText } from "./go/points.js";
import { POSITION_KEYS, adjust, place } from "./place.js";
import { redraw } from "./redraw.js";
import { get, pause } from "./server.js";

const LOOK_EVERY_MS = 2000;

/** @type {{games: ?number}} */
export const store = { games: null };

/**
 * Keeps the total and the answers up to date for as long as the page is open.
 * @returns {Promise<never>}
 */
export async function followStore() {
  let known = "";
  for (;;) {
    // A server that is away is reported by the questions that the player asks.
    const info = document.hidden ? null : await get("info", {}).catch(() => null);
    if (info && JSON.stringify(info) !== known) {
      store.games = info.games;
      if (known) outdateAll();
      else redraw();
      known = JSON.stringify(info);
    }
    await pause(LOOK_EVERY_MS);
  }
}

/**
 * A store without 19x19 games opens on the board of its first game.
 * @returns {Promise<void>}
 */
export async function chooseFirstBoard() {
  const isUntouched = () => POSITION_KEYS.every((key) => !place.state[key]);
  if (!isUntouched()) return;
  const standard = await get("games", { size: "19", limit: "1" }).catch(() => null);
  if (standard?.games.length !== 0) return;
  const first = (await get("games", { limit: "1" }).catch(() => null))?.games.at(0);
  if (first && isUntouched()) adjust({ size: sizeText(first.size) });
}
