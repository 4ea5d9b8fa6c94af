// The reader's place is a landmark and its height on the screen. A scroll position would not do: the page grows above it.

const nameOf = (element) => element.id || element.getAttribute("aria-label");
const landmarks = () => [...document.querySelectorAll("main [id], main figure[aria-label]")].filter((mark) => mark.getClientRects().length);

function currentPlace() {
  if (scrollY === 0) return null;
  const places = landmarks().map((mark) => ({ name: nameOf(mark), top: mark.getBoundingClientRect().top }));
  return places.reduce((nearest, place) => (Math.abs(place.top) < Math.abs(nearest.top) ? place : nearest));
}

function returnTo(place) {
  const mark = place && landmarks().find((mark) => nameOf(mark) === place.name);
  const drift = mark ? mark.getBoundingClientRect().top - place.top : 0;
  if (Math.abs(drift) >= 1) scrollBy(0, drift);
}

// For the reader's own reload.
if (window === top) {
  const key = `tune2048 ${location.pathname}`;
  const saved = JSON.parse(sessionStorage.getItem(key));
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => {
    const open = [...document.querySelectorAll("details[open]")].map(nameOf);
    sessionStorage.setItem(key, JSON.stringify({ open, place: currentPlace() }));
  });
  addEventListener("DOMContentLoaded", () => {
    for (const details of document.querySelectorAll("details")) details.open = saved?.open.includes(nameOf(details));
    returnTo(saved?.place);
  });
}
