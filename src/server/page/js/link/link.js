// Where the page's calls go under `serve`. It stops working on a call that is aborted. The static site replaces this file.

import { showTrouble } from "../common/dom.js";

/** The lines of an answer, as text. */
export async function* answers(name, body, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  const response = await fetch(`api/${name}`, options).catch((error) => {
    if (signal?.aborted) throw error;
    showTrouble("The server does not answer. Start tune2048 serve again, and open the address that it prints.");
    throw new Error("the server does not answer");
  });
  showTrouble("");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const whole = piece.value.split("\n");
    whole[0] = begun + whole[0];
    begun = whole.pop();
    yield* whole;
  }
}
