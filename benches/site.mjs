// How fast the static site plays, beside the native portable kernel, and how large it is. Both play the same games.
//
//     bash web/build && node benches/site.mjs target/release/tune2048
//
// Node runs WebAssembly with Chromium's engine. Each side has one thread.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import process from "node:process";
import { gzipSync } from "node:zlib";
import { Inbox, instantiate, textOf } from "../web/js/host.js";

const DIST = new URL("../web/dist/", import.meta.url);
const HEURISTIC = "examples/heuristics/four_classic_terms.py";
const WORK = [
  ["alphabeta-2", "", 400],
  ["alphabeta-4", "", 4],
  ["expectimax-3", "", 4],
  ["untuned", "course:depth=2", 100],
  [HEURISTIC, "alphabeta:depth=2", 400],
  ["examples/heuristics/best_orientation.py", "alphabeta:depth=2", 100],
];

let task;
let answer;
const contents = (path) => (path.endsWith(".py") && existsSync(path) ? readFileSync(path) : undefined);
const main = await instantiate(
  await WebAssembly.compile(readFileSync(new URL("tune2048.wasm", DIST))),
  {
    task: () => task,
    cores: () => 1,
    hire: () => 0,
    panic: console.error,
    answer() {
      answer = JSON.parse(textOf(this.bytes));
    },
    describe: (path) => contents(path) && { length: contents(path).length, modified: 0 },
    read: (path, start, end) => contents(path)?.subarray(start, end),
    list() {},
    cut() {},
    write() {},
  },
  new Inbox(),
);

async function onTheSite(name, search, games) {
  task = { call: { name: "score", body: JSON.stringify({ player: { name, search }, games, seconds: 3600 }) } };
  await main();
  return answer.mean;
}

function native(name, search, games) {
  const flags = ["--weights", name, ...(search ? ["--player", search] : []), "--games", games, "--threads", 1, "--json"];
  const options = { env: { ...process.env, TUNE2048_KERNEL: "portable" }, stdio: ["ignore", "pipe", "ignore"] };
  return JSON.parse(execFileSync(process.argv[2], ["eval", ...flags], options)).mean_score;
}

/** The quicker of two tries. The first also lets the engine optimise. */
async function timed(play, work) {
  let [seconds, mean] = [Infinity, null];
  for (let tries = 0; tries < 2; tries++) {
    const began = performance.now();
    mean = await play(...work);
    seconds = Math.min(seconds, (performance.now() - began) / 1000);
  }
  return { seconds, mean };
}

for (const work of WORK) {
  const [site, program] = [await timed(onTheSite, work), await timed(native, work)];
  if (site.mean !== program.mean) throw new Error(`${work[0]}: the site has ${site.mean}, and the program ${program.mean}`);
  console.log(`${work[0]} ${work[1]}: ${Math.round((100 * program.seconds) / site.seconds)}% of the native speed`);
}

const files = readdirSync(DIST, { recursive: true }).filter((name) => /\.(?!ntuple)\w+$/.test(name));
const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, DIST))).length, 0);
console.log(`Without the network the site is ${(bytes / 1e6).toFixed(2)} MB, gzipped.`);
