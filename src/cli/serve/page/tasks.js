// Work that the player has set going, such as a download. It is in sight until it has ended, and can be stopped. A
// failure stays until it is dismissed.

import { element } from "./elements.js";
import { button } from "./panels/widgets.js";
import { redraw } from "./redraw.js";
import { tell } from "./screen.js";
import { causeOf } from "./server.js";

/** @import {Description} from "./elements.js" */

/** @type {Map<string, {controller: AbortController, fault: ?string}>} By what each is doing. */
const tasks = new Map();

/**
 * @param {string} doing
 * @param {(signal: AbortSignal) => Promise<string>} work Gives what is to be said once it is done.
 * @returns {Promise<void>}
 */
export async function runTask(doing, work) {
  for (const [name, { fault }] of tasks) if (fault) tasks.delete(name);
  let name = doing;
  for (let number = 2; tasks.has(name); number++) name = `${doing} (${number})`;
  const controller = new AbortController();
  tasks.set(name, { controller, fault: null });
  redraw();
  try {
    const message = await work(controller.signal);
    tasks.delete(name);
    tell(message);
  } catch (error) {
    if (!controller.signal.aborted) tasks.set(name, { controller, fault: causeOf(error) });
    redraw();
  }
}

/** @returns {Description[]} */
export function taskRows() {
  return [...tasks].map(([name, { controller, fault }]) => {
    const end = () => {
      controller.abort();
      tasks.delete(name);
      tell(fault ? "" : `${name} was stopped.`);
    };
    const state = fault ? [`${name} failed: ${fault}`] : [element("progress", {}), ` ${name} …`];
    return element("p", { key: name }, element("span", {}, state), button(end, {}, fault ? "Dismiss" : "Stop"));
  });
}
