// An open page follows its file. A page from the disk may not fetch, but it may load itself in a hidden frame, and
// that copy hands over its content. Only what has changed is replaced, so the reader's place and selection stay.

const LOOK_EVERY_MS = 1000;
// A run that has ended may be resumed.
const LOOK_EVERY_MS_WHEN_IDLE = 4000;
// A live run writes its page every few seconds. One that was killed cannot say so, and leaves the page to age.
// A page that `report` wrote is not kept up, so its age says nothing of its runs.
const SILENT_AFTER_MS = 30_000;

const isOnDisk = location.protocol === "file:";
const isRunning = () => document.querySelector(".kept-up") && !document.body.classList.contains("silent");
let frame = null;
let lastContent = null;

function markSilence() {
  const written = new Date(document.getElementById("written").textContent);
  const isSilent = Date.now() - written > SILENT_AFTER_MS;
  document.body.classList.toggle("silent", isSilent);
  const text = `no news since ${written.toLocaleString()} (stopped or suspended, unless this page is a copy)`;
  for (const state of document.querySelectorAll(".kept-up")) {
    if (isSilent && state.textContent !== text) state.textContent = text;
  }
  if (isSilent) document.querySelectorAll(".under-way").forEach((news) => news.remove());
}

function areTwins(a, b) {
  return a.nodeName === b.nodeName && (a.nodeType !== Node.ELEMENT_NODE || nameOf(a) === nameOf(b));
}

function updateAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // What is open is the reader's choice.
    if (name === "open" || shown.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
}

// Makes `shown` like its twin `fresh`.
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof HTMLElement)) return shown.replaceWith(fresh);
  updateAttributes(shown, fresh);
  const rest = [...shown.childNodes];
  for (const child of [...fresh.childNodes]) {
    const twin = rest.findIndex((node) => areTwins(node, child));
    if (twin < 0) {
      shown.insertBefore(child, rest[0] ?? null);
    } else {
      rest.splice(0, twin).forEach((gone) => gone.remove());
      update(rest.shift(), child);
    }
  }
  rest.forEach((gone) => gone.remove());
}

function receive({ source, data }) {
  if (!frame || source !== frame.contentWindow || data === lastContent) return;
  lastContent = data;
  const fresh = new DOMParser().parseFromString(data, "text/html");
  const place = currentPlace();
  for (const part of ["main", "footer"]) update(document.querySelector(part), fresh.querySelector(part));
  markSilence();
  returnTo(place);
}

function look() {
  if (document.hidden || !(isOnDisk || isRunning())) return lookLater();
  frame?.remove();
  frame = Object.assign(document.createElement("iframe"), { hidden: true, name: "follower" });
  // A browser refuses a frame with its page's own address, and may have that address in its cache.
  frame.src = `${location.href.split(/[?#]/)[0]}?${Date.now()}`;
  frame.onload = lookLater;
  document.body.append(frame);
}

let timer;
function lookLater() {
  markSilence();
  clearTimeout(timer);
  timer = setTimeout(look, isRunning() ? LOOK_EVERY_MS : LOOK_EVERY_MS_WHEN_IDLE);
}

addEventListener("DOMContentLoaded", () => {
  if (window.name === "follower") return parent.postMessage(document.body.innerHTML, isOnDisk ? "*" : "/");
  addEventListener("message", receive);
  document.addEventListener("visibilitychange", look);
  lookLater();
});
