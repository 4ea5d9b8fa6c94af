// Moves by a finger, or by dragging the mouse.

/** In pixels. Anything shorter is a tap. */
const SHORTEST = 24;

export function onSwipe(element, listener) {
  let start = null;
  element.onpointerdown = (event) => {
    start = event;
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = ({ clientX, clientY, pointerId }) => {
    if (start?.pointerId !== pointerId) return;
    const [across, down] = [clientX - start.clientX, clientY - start.clientY];
    if (Math.hypot(across, down) < SHORTEST) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) listener(across > 0 ? "right" : "left");
    else listener(down > 0 ? "down" : "up");
  };
  element.onpointerup = element.onpointercancel = () => (start = null);
}
