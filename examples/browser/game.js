// The 24 Game for a page or for Node, over the WebAssembly module that src/lib.rs becomes.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} buffer_resize
 * @property {() => number} buffer_len
 * @property {(seed: bigint) => number} game_start
 * @property {() => number} game_restore
 * @property {() => number} game_save
 * @property {() => number} game_hand
 * @property {() => number} game_answer
 */
/**
 * @typedef {object} Game Each call throws an error that says why it failed, as for a wrong answer.
 * @property {(level: "easy" | "medium" | "hard", seed: bigint) => void} start
 * @property {() => number[]} hand The four cards on the table.
 * @property {(text: string) => number} answer Gives the points, and deals the next hand.
 * @property {() => Uint8Array} save
 * @property {(saved: Uint8Array) => void} restore
 */

/**
 * @param {BufferSource} module The bytes of the `.wasm` file.
 * @returns {Promise<Game>}
 */
export async function loadGame(module) {
  const { instance } = await WebAssembly.instantiate(module);
  const wasm = /** @type {Exports} */ (instance.exports);

  /** @type {(length: number) => Uint8Array} Resizing may move the memory, so it comes first. */
  const buffer = (length) => {
    const start = wasm.buffer_resize(length);
    return new Uint8Array(wasm.memory.buffer, start, length);
  };
  /** @type {(bytes: Uint8Array) => void} */
  const send = (bytes) => buffer(bytes.length).set(bytes);
  /** @type {() => Uint8Array} */
  const receive = () => buffer(wasm.buffer_len()).slice();
  /** @type {(result: number) => number} */
  const checked = (result) => {
    if (result < 0) throw new Error(new TextDecoder().decode(receive()));
    return result;
  };

  return {
    start(level, seed) {
      send(new TextEncoder().encode(level));
      checked(wasm.game_start(seed));
    },
    hand() {
      const code = checked(wasm.game_hand());
      return [0, 4, 8, 12].map((shift) => (code >> shift) & 15);
    },
    answer(text) {
      send(new TextEncoder().encode(text));
      return checked(wasm.game_answer());
    },
    save() {
      checked(wasm.game_save());
      return receive();
    },
    restore(saved) {
      send(saved);
      checked(wasm.game_restore());
    },
  };
}
