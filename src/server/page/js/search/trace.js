// What a search knows after some of its steps. The tree and the steps are the server's.

export const ROOT = 0;

export class Trace {
  /** By node: the last step so far that is about it. */
  #latest = [];

  /** The steps that have been taken. One more than there are is the decision. */
  position = 0;

  constructor(tree, question) {
    Object.assign(this, tree, question);
    this.end = this.steps.length + 1;
    this.nodes.forEach((node, index) => node.children.forEach((child) => (this.nodes[child].parent = index)));
    this.steps.forEach((step, index) => (this.nodes[step.node].lastStep = index + 1));
  }

  get prunes() {
    return this.method === "textbook";
  }

  /** A game does not search a move that is the only one. */
  get isForced() {
    return this.nodes.length === 2 && this.depth > 1;
  }

  /** `undefined` at the start, and at the decision. */
  get step() {
    return this.steps[this.position - 1];
  }

  goTo(position) {
    this.position = Math.max(0, Math.min(position, this.end));
    this.#latest = [];
    for (const step of this.steps.slice(0, this.position)) this.#latest[step.node] = step;
  }

  /** The position after the next step that fits, or else the end. */
  next(fits) {
    return this.steps.findIndex((step, index) => index >= this.position && fits(step)) + 1 || this.end;
  }

  latest(node) {
    return this.#latest[node];
  }

  isPlayersTurn(node) {
    return !this.nodes[node].move;
  }

  isSkipped(node) {
    return !this.latest(node) && ["cut_off", "narrowed"].includes(this.latest(this.nodes[node].parent)?.event);
  }

  /** The child that gives a node its value so far. A spawn that is worth "at least" so much holds the player to nothing. */
  bestChild(node) {
    if (node === ROOT && this.position === this.end && !this.doomed) {
      return this.nodes[ROOT].children.find((child) => this.nodes[child].move === this.move);
    }
    const sign = this.isPlayersTurn(node) ? 1 : -1;
    const says = (step) => step && step.value !== null && (sign > 0 || step.bound !== "at_least");
    const known = this.nodes[node].children.filter((child) => says(this.latest(child)));
    const isBetter = (one, other) => sign * this.latest(one).value > sign * this.latest(other).value;
    return known.reduce((best, child) => (isBetter(child, best) ? child : best), known[0]);
  }

  /** α and β at a node, with what its children have shown so far. */
  window(node) {
    const step = this.latest(node);
    const alpha = step?.alpha ?? -Infinity;
    const beta = step?.beta ?? Infinity;
    const best = this.latest(this.bestChild(node))?.value;
    // A search for every move's value carries no α from one move to the next.
    if (best === undefined || (node === ROOT && this.all_values)) return { alpha, beta };
    return this.isPlayersTurn(node) ? { alpha: Math.max(alpha, best), beta } : { alpha, beta: Math.min(beta, best) };
  }

  /** From the root to the present node. At the decision, it is the line that the search expects. */
  line() {
    const line = [this.step?.node ?? ROOT];
    while (line[0] !== ROOT) line.unshift(this.nodes[line[0]].parent);
    while (this.position === this.end && this.bestChild(line.at(-1)) !== undefined) line.push(this.bestChild(line.at(-1)));
    return line;
  }
}
