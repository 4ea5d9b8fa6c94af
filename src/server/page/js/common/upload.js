// Files from the user's own disk, by a button or dropped on the page.

/** A request may have 1 MB, and base 64 adds a third. */
const MOST_BYTES = 700_000;

async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** As a call takes them. */
export async function uploads(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) <= MOST_BYTES) return Promise.all(files.map(read));
  throw new Error(`${files.map((file) => file.name).join(", ")}: the page takes at most 700 kB at a time`);
}

export function onChoose(button, input, listener) {
  button.onclick = () => input.click();
  input.onchange = () => {
    listener([...input.files]);
    input.value = "";
  };
}

export function onDrop(listener) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    listener([...event.dataTransfer.files]);
  });
}
