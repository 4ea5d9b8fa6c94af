// Runs the WebAssembly program in a worker. This is the other side of src/system/web/host.rs.

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Whether the program can wait for a message in the middle of its work. Without that it cannot use helpers. */
export const canSuspend = "Suspending" in WebAssembly;

/** The messages from other workers, as text. */
export class Inbox {
  #texts = [];
  #wake = () => {};

  add(text) {
    this.#texts.push(text);
    this.#wake();
  }

  /** `undefined` if none comes in time. */
  async next(milliseconds) {
    if (this.#texts.length === 0) {
      const { promise, resolve } = Promise.withResolvers();
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
    }
    return this.#texts.shift();
  }
}

/**
 * Gives the program's `main`. The program calls `functions` by name, with the bytes that it sends along as `this`.
 * An answer may be bytes, anything that JSON can hold, or `undefined`.
 */
export async function instantiate(module, functions, inbox) {
  let answer = new DataView(new ArrayBuffer(0));
  let fetched = 0;
  const offer = (bytes) => {
    if (!bytes) return -1;
    const padded = new Uint8Array(bytes.length + 8);
    padded.set(bytes);
    [answer, fetched] = [new DataView(padded.buffer), 0];
    return bytes.length;
  };
  const memory = (start, length) => new Uint8Array(exports.memory.buffer, start >>> 0, length >>> 0);
  const wait = async (milliseconds) => {
    const text = await inbox.next(milliseconds);
    return offer(text && encoder.encode(text));
  };
  const host = {
    ask_host(question, questionLength, bytes, length) {
      const [name, ...rest] = JSON.parse(decoder.decode(memory(question, questionLength)));
      const value = functions[name].apply({ bytes: memory(bytes, length) }, rest);
      return offer(value === undefined || value instanceof Uint8Array ? value : encoder.encode(JSON.stringify(value)));
    },
    wait_for_helper: canSuspend ? new WebAssembly.Suspending(wait) : () => -1,
    next_bytes: () => answer.getBigUint64((fetched += 8) - 8, true),
    milliseconds_since_start: () => performance.now(),
    milliseconds_since_1970: () => Date.now(),
  };
  // Some libraries declare ways into the browser, which the program never takes.
  const unused = (name) => () => {
    throw new Error(`${name} is not there`);
  };
  const imports = { host };
  for (const { module: library, name } of WebAssembly.Module.imports(module)) (imports[library] ??= {})[name] ??= unused(name);
  const { exports } = await WebAssembly.instantiate(module, imports);
  return canSuspend ? WebAssembly.promising(exports.main) : exports.main;
}

export const textOf = (bytes) => decoder.decode(bytes);
