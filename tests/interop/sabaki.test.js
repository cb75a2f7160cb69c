// `okonomi gtp` with Sabaki's own client. OKONOMI names the binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import gtp from "@sabaki/gtp";

const binary = process.env.OKONOMI ?? "target/debug/okonomi";
const GAMES = `(;SZ[9]KM[7]RE[B+R];B[fc]LZ[v 38 9 move G3 visits 90 winrate 6200 scoreMean 2.5 pv G3 C7];W[cg];B[ee])
  (;SZ[9]KM[7]RE[W+R];B[fc];W[cg];B[dd])(;SZ[9]KM[7]RE[W+1];B[fc];W[cg];B[dd];W[aa])
  (;SZ[9:5]AB[bb][hd];W[ec])`;

function start(context) {
  const folder = mkdtempSync(join(tmpdir(), "okonomi-"));
  const store = join(folder, "store");
  execFileSync(binary, ["import", store, "-", "--skip", "none"], { input: GAMES });
  execFileSync(binary, ["analyse", store, "--from-records"]);
  const controller = new gtp.Controller(binary, ["gtp", store]);
  const sent = [];
  controller.on("command-sent", ({ command }) => sent.push(command.name));
  controller.on("stderr", ({ content }) => assert.fail(content));
  const tracker = new gtp.ControllerStateTracker(controller);
  controller.start();
  context.after(async () => {
    await controller.stop();
    rmSync(folder, { recursive: true });
  });
  return { controller, tracker, sent };
}

const plays = (...moves) => moves.map((move) => ({ name: "play", args: move.split(" ") }));

/** The first report, after which the analysis is interrupted as Sabaki does it. */
async function analyse(controller, name, color) {
  let report, interrupted;
  const response = await controller.sendCommand({ name, args: [color, "10"] }, ({ line }) => {
    if (!line.startsWith("info ") || report) return;
    report = line;
    interrupted = controller.sendCommand({ name: "protocol_version" });
  });
  assert.equal(response.error, false);
  assert.equal((await interrupted).content, "2");
  return report;
}

test("it sets up a game, undoes moves and reads analysis", { timeout: 30_000 }, async (context) => {
  const { controller, tracker, sent } = start(context);
  await tracker.sync({ komi: 7, boardsize: [9, 9], history: plays("B D7", "W G3", "B E5") });
  await tracker.sync({ history: plays("B D7", "W G3") });
  assert.equal(
    await analyse(controller, "lz-analyze", "B"),
    "info move F6 visits 2 winrate 0 prior 6667 order 0 pv F6 info move E5 visits 1 winrate 10000 prior 3333 order 1 pv E5",
  );
  assert.equal((await controller.sendCommand({ name: "genmove", args: ["B"] })).content, "F6");
  await tracker.sync({ history: plays("B D7", "W G3") });
  assert.equal(sent.filter((name) => name === "undo").length, 2);

  await tracker.sync({ history: plays("B D7") });
  assert.equal(
    await analyse(controller, "kata-analyze", "W"),
    "info move C3 visits 90 winrate 0.6200 scoreMean 2.50 scoreLead 2.50 prior 1.0000 order 0 pv C3 G7",
  );
});

test("it sets up a handicap on an oblong board", { timeout: 30_000 }, async (context) => {
  const { controller, tracker } = start(context);
  await tracker.sync({ boardsize: [9, 5], history: [{ name: "set_free_handicap", args: ["B4", "H2"] }] });
  const reply = await controller.sendCommand({ name: "kata-genmove_analyze", args: ["W", "10"] });
  assert.match(reply.content, /^\s*info move E3 .*\nplay E3$/);
  assert.deepEqual(tracker.state.history.at(-1), { name: "play", args: ["W", "E3"] });
});
