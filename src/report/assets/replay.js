const byId = (id) => document.getElementById(id);
const steps = JSON.parse(byId("steps").textContent);
const DIRECTIONS = ["up", "down", "left", "right"];
let timer = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(name, ...cells) {
  const tr = document.createElement("tr");
  tr.append(element("td", name, "name"), ...cells);
  return tr;
}

function tile(value) {
  const cell = element("div", value || "");
  const rank = Math.log2(value);
  if (value) cell.style.background = `hsl(${(50 - 22 * (rank - 1) + 720) % 360} 75% ${Math.max(68, 94 - 4 * rank)}%)`;
  return cell;
}

function show(wanted) {
  const index = Math.max(0, Math.min(steps.length - 1, wanted));
  const step = steps[index];
  byId("scrub").value = index;
  byId("board").replaceChildren(...step.board.flat().map(tile));
  byId("status").textContent =
    `After move ${index} of ${steps.length - 1}: score ${step.score.toLocaleString("en")}. ` +
    (step.move ? `The player goes ${step.move} (depth ${step.depth}).` : byId("status").dataset.ending);
  byId("thoughts").hidden = !step.move;
  const best = step.values[DIRECTIONS.indexOf(step.move)];
  byId("values").replaceChildren(...DIRECTIONS.map((direction, i) => {
    const value = step.values[i];
    const behind = value === null || direction === step.move ? "" : Number((value - best).toPrecision(3));
    const tr = row(direction, element("td", value === null ? "no move" : Number(value.toPrecision(6))), element("td", behind));
    tr.classList.toggle("chosen", direction === step.move);
    return tr;
  }));
  const shares = Object.entries(step.shares);
  const widest = Math.max(1e-9, ...shares.map(([, share]) => Math.abs(share)));
  byId("shares").replaceChildren(...shares.map(([name, share]) => {
    const bar = element("div", "", share < 0 ? "bar negative" : "bar");
    bar.style.width = `${(7 * Math.abs(share)) / widest}rem`;
    const cell = element("td", "");
    cell.append(bar);
    return row(name, element("td", share), cell);
  }));
  if (index === steps.length - 1) play(false);
}

const current = () => Number(byId("scrub").value);

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => show(current() + 1), 1000 / Number(byId("speed").value)) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

function step(by) {
  play(false);
  show(current() + by);
}

byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
byId("scrub").addEventListener("input", () => step(0));
byId("speed").addEventListener("change", () => play(timer !== null));
byId("play").addEventListener("click", () => {
  if (current() === steps.length - 1) show(0);
  play(timer === null);
});
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !["scrub", "speed"].includes(event.target.id)) step(by);
});
show(0);
