// What this browser keeps, so that closing the tab loses nothing.

/** An open tab goes on with its own values, whatever another one stores. */
const own = new Map();

export const kept = {
  get(key) {
    if (!own.has(key)) own.set(key, JSON.parse(localStorage.getItem(`tune2048.${key}`)));
    return own.get(key);
  },

  set(key, value) {
    own.set(key, value);
    localStorage.setItem(`tune2048.${key}`, JSON.stringify(value));
  },
};
