// A live run rewrites its page at least every 20 s. One that was killed cannot say so, and leaves the page to age.
const STALE_AFTER_MS = 60_000;
const written = new Date(document.getElementById("written").textContent);

function markStale() {
  for (const state of document.querySelectorAll(".live")) {
    state.textContent = `no news since ${written.toLocaleString()} (stopped or suspended, unless this page is a copy)`;
    state.classList.add("wary");
  }
}

const freshFor = written.getTime() + STALE_AFTER_MS - Date.now();
if (freshFor > 0) setTimeout(markStale, freshFor);
else markStale();
