// The site's files. The page and each worker have a copy, and keep it true by applying the same changes.

export class Files {
  /** By path: its `bytes`, and when it was `modified`. Bytes are never changed in place, so they can be shared. */
  all;

  constructor(entries = []) {
    this.all = new Map(entries);
  }

  /** A change is `[kind, path, …]`, with the time at which it was made. Gives the paths that it has touched. */
  apply({ action: [kind, path, argument], bytes, modified }) {
    const old = this.all.get(path)?.bytes ?? new Uint8Array();
    const resized = (length) => {
      const copy = new Uint8Array(length);
      copy.set(old.subarray(0, length));
      this.all.set(path, { bytes: copy, modified });
      return copy;
    };
    if (kind === "write") resized(Math.max(old.length, argument + bytes.length)).set(bytes, argument);
    if (kind === "cut") resized(argument);
    if (kind === "rename") this.all.set(argument, { bytes: old, modified });
    if (kind === "rename" || kind === "remove") this.all.delete(path);
    return kind === "rename" ? [path, argument] : [path];
  }

  /** A folder has no `length`, and was modified with the newest of its files. */
  describe(path) {
    const file = this.all.get(path);
    if (file) return { length: file.bytes.length, modified: file.modified };
    const times = this.#under(path).map(([, { modified }]) => modified);
    return times.length > 0 || path === "" ? { modified: Math.max(0, ...times) } : undefined;
  }

  list(folder) {
    const names = this.#under(folder).map(([rest]) => rest.split("/")[0]);
    return names.length > 0 ? [...new Set(names)] : undefined;
  }

  #under(folder) {
    const start = folder && `${folder}/`;
    return [...this.all].filter(([path]) => path.startsWith(start)).map(([path, file]) => [path.slice(start.length), file]);
  }
}
