// A slider for each weight, and the mean score that follows them.

import { Latest, call, poll } from "../common/api.js";
import { byId, make } from "../common/dom.js";
import { player } from "../common/player.js";
import { Score } from "../common/score.js";
import { figure } from "../common/words.js";

const NOTCHES = 200;

const score = new Score(byId("play-score"));
const loading = new Latest();

let listener = () => {};
let editListener = () => {};
/** The player's score with no slider moved. */
let unchanged = null;
/** By key: the values that the sliders were made for. */
let values = new Map();

export const onSlide = (next) => (listener = next);
/** For when the player's file has been edited, or its run has a new champion. */
export const onEdited = (next) => (editListener = next);

const hasChanges = () => Object.keys(player.changes()).length > 0;

/** Between a slider's notches and its values. */
function scale({ low, high, is_log, is_whole }) {
  const [to, from] = is_log ? [Math.log, Math.exp] : [Number, Number];
  const round = is_whole ? Math.round : (value) => Number(value.toPrecision(3));
  const width = to(high) - to(low);
  return {
    notch: (value) => Math.round((NOTCHES * (to(value) - to(low))) / width),
    value: (notch) => Math.min(high, Math.max(low, round(from(to(low) + (width * notch) / NOTCHES)))),
  };
}

function row(slider, index) {
  const { notch, value } = scale(slider);
  const id = `slider-${index}`;
  const input = make("input", { id, type: "range", max: NOTCHES });
  const output = make("output");
  const show = () => {
    const changed = player.changes()[slider.key];
    input.ariaValueText = output.value = figure(changed ?? slider.value);
    output.className = changed === undefined ? "" : "changed";
  };
  input.value = notch(player.changes()[slider.key] ?? slider.value);
  input.oninput = () => {
    const changes = { ...player.changes(), [slider.key]: value(input.valueAsNumber) };
    if (input.valueAsNumber === notch(slider.value)) delete changes[slider.key];
    change(changes);
    show();
  };
  show();
  // Where a name is too long, its end stays: that is what tells a matrix's cells apart.
  const [, start, end] = slider.name.match(/^(.*?)(\[.*|.{0,6})$/s);
  const label = make("label", { htmlFor: id, title: slider.meaning || slider.name }, make("span", start), make("span", end));
  return [label, input, output];
}

function change(changes) {
  if (!hasChanges()) unchanged = score.estimate ?? unchanged;
  player.change(changes);
  listener();
  measure();
}

function measure() {
  byId("reset-sliders").disabled = !hasChanges();
  score.measure(player.request(), hasChanges() ? unchanged : null);
}

export async function loadSliders() {
  const signal = loading.begin();
  unchanged = null;
  score.clear();
  // The advice says why, if there is no such player.
  const describe = () => call("player", { ...player.request(), changes: {} }, signal).catch(() => null);
  const described = await describe();
  if (signal.aborted) return;
  poll(signal, async () => {
    const now = document.hidden ? described : await describe();
    if (!signal.aborted && now?.revision !== described?.revision) editListener();
  });
  // A slider means nothing once its number is gone, or has been edited.
  const isAsItWas = (key) => described?.sliders.some((slider) => slider.key === key && slider.value === (values.get(key) ?? slider.value));
  if (described && !Object.keys(player.changes()).every(isAsItWas)) {
    player.change(Object.fromEntries(Object.entries(player.changes()).filter(([key]) => isAsItWas(key))));
    listener();
  }
  if (described) values = new Map(described.sliders.map(({ key, value }) => [key, value]));
  byId("weights").hidden = byId("play-download").hidden = !described?.has_evaluation;
  byId("player-search").placeholder = described?.search ?? "";
  if (!described) return;
  const notes = described.warnings.map((warning) => make("p.soft.wary", warning));
  if (described.sliders.length === 0) notes.push(make("p.soft", "This evaluation has no weights to move."));
  byId("sliders").replaceChildren(...described.sliders.flatMap(row), ...notes);
  measure();
}

export function stopMeasuring() {
  loading.abort();
  score.stop();
}

byId("reset-sliders").onclick = () => {
  player.change({});
  listener();
  loadSliders();
};
