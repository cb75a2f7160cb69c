// Run after building the module: see docs/cards.md. WASM names the module, if it is not where that build puts it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { loadGame } from "./game.js";

const built = new URL("target/wasm32-unknown-unknown/release/okonomi_browser.wasm", import.meta.url);
const module = await readFile(process.env.WASM ?? built);

test("a seed deals what it deals on any other machine, and answers are checked", async () => {
  const game = await loadGame(module);
  game.start("hard", 7n);
  assert.deepEqual(game.hand(), [3, 3, 5, 7]);
  assert.throws(() => game.answer("3 + 3 + 5 + 7"), /that makes 18, not 24/);
  assert.equal(game.answer("(3 × 5 - 7) × 3"), 3);
  assert.deepEqual(game.hand(), [3, 3, 3, 4]);
});

test("a game that was saved elsewhere goes on, and is saved as the same bytes", async () => {
  const saved = new Uint8Array(await readFile(new URL("../../tests/golden/saved-game", import.meta.url)));
  const game = await loadGame(module);
  assert.throws(() => game.restore(saved.slice(0, -1)), /checksum/);
  game.restore(saved);
  assert.deepEqual(game.save(), saved);
  assert.equal(game.answer("(3 * 3 - 3) * 4"), 2);
  assert.deepEqual(game.hand(), [1, 4, 6, 6]);
});
