// The texts of a page that cannot be read: those that overprint each other, and those that are too small.
(() => {
  const SMALLEST = 9;
  const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
  const textsUnder = (node) =>
    node.nodeType === Node.TEXT_NODE ? [node] : [...(node.shadowRoot ?? node).childNodes].flatMap(textsUnder);

  function clipped(box, element) {
    if (!element) return box;
    if (getComputedStyle(element).overflow === "visible") return clipped(box, parentOf(element));
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const inner = { left: Math.max(left, box.left), top: Math.max(top, box.top) };
    return clipped({ ...inner, right: Math.min(right, box.right), bottom: Math.min(bottom, box.bottom) }, parentOf(element));
  }

  // A line's box is taller than its letters.
  const ink = ({ left, top, right, bottom, height }) => ({ left: left + 1, right: right - 1, top: top + height / 5, bottom: bottom - height / 5 });

  function boxesOf(text) {
    const range = new Range();
    range.selectNodeContents(text);
    return [...range.getClientRects()].map((box) => ({ text, ...clipped(ink(box), parentOf(text)) }));
  }

  function sizeOf(element) {
    const matrix = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b);
  }

  const isShown = (text) => text.data.trim() && parentOf(text).checkVisibility() && !parentOf(text).closest("#game-over, .tile");
  const texts = textsUnder(document.querySelector("dialog[open]") ?? document.body).filter(isShown);
  const boxes = texts.flatMap(boxesOf).filter((box) => box.left < box.right && box.top < box.bottom);
  const meet = (a, b) => a.text !== b.text && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return [
    ...boxes.flatMap((a, index) => boxes.slice(0, index).filter((b) => meet(a, b)).map((b) => `${a.text.data} on ${b.text.data}`)),
    ...texts.filter((text) => sizeOf(parentOf(text)) < SMALLEST).map((text) => `${text.data} is too small`),
  ].slice(0, 8);
})();
