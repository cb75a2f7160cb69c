// Whatever changes the state calls `redraw`, and the whole page is then drawn from the state.

/** @type {() => void} */
let draw = () => {};

/**
 * @param {() => void} drawPage
 * @returns {void}
 */
export function drawWith(drawPage) {
  draw = drawPage;
}

/** @returns {void} */
export function redraw() {
  draw();
}
