// Position `index` is the one after so many moves, so move `index + 1` is made on it.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const steps = JSON.parse(byId("steps").textContent);
const opinions = JSON.parse(byId("review")?.textContent ?? "{}");
const last = steps.length - 1;
const blunderPositions = Object.keys(opinions).filter((move) => opinions[move].blunder).map((move) => move - 1);
const columns = all("[data-column]").map((heading) => heading.dataset.column);
const DIRECTIONS = ["up", "down", "left", "right"];
let timer = null;

const current = () => Number(byId("scrub").value);
const nextBlunder = () => blunderPositions.find((index) => index > current());
const previousBlunder = () => blunderPositions.findLast((index) => index < current());
const readable = (number, options) => number.toLocaleString("en", options);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(name, ...cells) {
  const tr = document.createElement("tr");
  tr.append(element("td", name, "name"), ...cells);
  return tr;
}

function showBoard(step, opinion) {
  byId("board").replaceChildren(...step.board.flat().map((value, place) => {
    const cell = element("div", value || "");
    const rank = Math.log2(value);
    if (value) cell.style.background = `hsl(${(50 - 22 * (rank - 1) + 720) % 360} 75% ${Math.max(68, 94 - 4 * rank)}%)`;
    cell.classList.toggle("new", place === step.new_tile);
    cell.classList.toggle("wide", value > 9999);
    return cell;
  }));
  byId("played-arrow").className = `arrow ${step.move ?? ""}`;
  byId("better-arrow").className = `arrow ${opinion?.blunder?.better ?? ""}`;
}

// The move played has its value, and each other one its distance from that.
function against(values, place, played) {
  const [value, own] = [values[place], values[played]];
  if (value === null || own === null) return "";
  if (place === played) return readable(value, { maximumSignificantDigits: 6 });
  if (value === own) return "the same";
  return `${readable(Math.abs(value - own), { maximumSignificantDigits: 3 })} ${value < own ? "less" : "more"}`;
}

function showMoves(step, opinion) {
  const played = DIRECTIONS.indexOf(step.move);
  const figures = {
    danger: (place) => opinion?.danger?.[place] ?? (step.legal.includes(DIRECTIONS[place]) ? "–" : ""),
    points: (place) => (opinion ? against(opinion.points, place, played) : ""),
    value: (place) => against(step.values, place, played),
  };
  byId("values").replaceChildren(...DIRECTIONS.map((direction, place) => {
    const is = { chosen: place === played, better: direction === opinion?.blunder?.better, illegal: !step.legal.includes(direction) };
    const remark = is.chosen ? ", played" : is.better ? ", better" : is.illegal ? ", no move" : "";
    const tr = row(direction + remark, ...columns.map((column) => element("td", figures[column](place))));
    Object.entries(is).forEach(([name, holds]) => tr.classList.toggle(name, holds));
    return tr;
  }));
}

function showShares(step) {
  const shares = Object.entries(step.shares);
  const widest = Math.max(1e-9, ...shares.map(([, share]) => Math.abs(share)));
  byId("shares").replaceChildren(...shares.map(([name, share]) => {
    const bar = element("div", "", share < 0 ? "bar negative" : "bar");
    bar.style.width = `${(7 * Math.abs(share)) / widest}rem`;
    const cell = element("td", "");
    cell.append(bar);
    return row(name, element("td", readable(share, { maximumSignificantDigits: 5 })), cell);
  }));
}

function showReview(index, opinion) {
  byId("opinion").textContent = opinion?.text ?? "";
  document.body.classList.toggle("is-blunder", Boolean(opinion?.blunder));
  for (const plot of all(".plot")) {
    const share = (index - plot.dataset.first) / (plot.dataset.last - plot.dataset.first);
    const cursor = plot.querySelector(".cursor");
    cursor.hidden = share < 0;
    cursor.style.left = `${100 * share}%`;
  }
  for (const button of all("#blunders button")) {
    button.closest("tr").classList.toggle("current", Number(button.dataset.move) === index + 1);
  }
  if (blunderPositions.length) {
    byId("previous-blunder").disabled = previousBlunder() === undefined;
    byId("next-blunder").disabled = nextBlunder() === undefined;
  }
}

function show(wanted) {
  const index = Math.max(0, Math.min(last, wanted));
  const step = steps[index];
  const opinion = opinions[index + 1];
  const depth = step.depth && !opinion ? ` (depth ${step.depth})` : "";
  byId("scrub").value = index;
  byId("status").textContent =
    `After move ${readable(index)} of ${readable(last)}: score ${readable(step.score)}. ` +
    (step.passed ? "The player shifts nothing, and gets a new tile all the same." :
      step.move ? `The player goes ${step.move}${depth}.` : byId("status").dataset.ending);
  byId("thoughts").hidden = !step.move;
  showBoard(step, opinion);
  if (step.move) showMoves(step, opinion);
  showShares(step);
  if (byId("review")) showReview(index, opinion);
  if (index === last) play(false);
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => show(current() + 1), 1000 / Number(byId("speed").value)) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

function togglePlay() {
  if (current() === last) show(0);
  play(timer === null);
}

function goTo(index = current()) {
  play(false);
  show(index);
}

byId("back").addEventListener("click", () => goTo(current() - 1));
byId("forward").addEventListener("click", () => goTo(current() + 1));
byId("scrub").addEventListener("input", () => goTo());
byId("speed").addEventListener("change", () => play(timer !== null));
byId("play").addEventListener("click", togglePlay);
byId("previous-blunder")?.addEventListener("click", () => goTo(previousBlunder()));
byId("next-blunder")?.addEventListener("click", () => goTo(nextBlunder()));

for (const button of all("[data-move]")) {
  button.addEventListener("click", () => {
    goTo(button.dataset.move - 1);
    if (button.closest("#blunders")) byId("board").scrollIntoView({ block: "nearest" });
  });
}

for (const plot of all(".plot")) {
  const seek = (event) => {
    if (!event.buttons || event.target.matches(".mark")) return;
    const { left, width } = plot.getBoundingClientRect();
    const first = Number(plot.dataset.first);
    goTo(Math.round(first + ((event.clientX - left) / width) * (last - first)));
  };
  plot.addEventListener("pointerdown", seek);
  plot.addEventListener("pointermove", seek);
}

document.addEventListener("keydown", (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    arrowleft: () => goTo(current() - stride),
    arrowright: () => goTo(current() + stride),
    home: () => goTo(0),
    end: () => goTo(last),
    p: () => goTo(previousBlunder()),
    n: () => goTo(nextBlunder()),
    " ": togglePlay,
  }[event.key.toLowerCase()];
  // The browser's shortcuts stay its own, and so do the keys that work the control in focus.
  const isTheControls = event.target.matches(event.key === " " ? "select, button, summary" : "select");
  if (!action || isTheControls || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});

// A review opens where the game was decided.
show(Number(byId("scrub").dataset.opening));
