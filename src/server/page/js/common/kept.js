// What this browser keeps. A tab has its own values, also after a reload. A new tab begins with the latest of any.

const own = new Map();

export const kept = {
  get(key) {
    const name = `tune2048.${key}`;
    if (!own.has(key)) {
      const text = sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "null";
      sessionStorage.setItem(name, text);
      own.set(key, JSON.parse(text));
    }
    return own.get(key);
  },

  set(key, value) {
    own.set(key, value);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`tune2048.${key}`, JSON.stringify(value));
  },
};
