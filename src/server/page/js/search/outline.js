// A whole tree in a strip: a row for each level, in which each node has an equal share of its parent's width.

import { make } from "../common/dom.js";
import { ARROWS } from "../common/game.js";
import { ROOT } from "./trace.js";

const WIDTH = 1200;
const ROW = 20;
const SEARCHED = "#3f8ad8";
const SKIPPED = "#e0505044";

/** The same order in every search, so that their strips can be compared. */
const place = ({ move, spawn }) => (move ? Object.keys(ARROWS).indexOf(move) : 8 * spawn[0] + spawn[1]);

export function outline({ nodes, depth }) {
  const levels = 2 * depth - 1;
  const title = "Blue was searched, and red was skipped. A gap is a board that was remembered, or dead.";
  const canvas = make("canvas", { width: WIDTH, height: ROW * levels, title });
  const pen = canvas.getContext("2d");
  const drawChildren = (parent, level, left, width) => {
    const children = nodes[parent].children.toSorted((one, other) => place(nodes[one]) - place(nodes[other]));
    const share = width / children.length;
    children.forEach((child, index) => {
      const isSearched = Boolean(nodes[child].lastStep);
      const rows = isSearched ? 1 : levels - level;
      pen.fillStyle = isSearched ? SEARCHED : SKIPPED;
      pen.fillRect(left + index * share, ROW * level, share - Math.min(4, share / 5), ROW * rows - 3);
      drawChildren(child, level + 1, left + index * share, share);
    });
  };
  drawChildren(ROOT, 0, 0, WIDTH);
  return canvas;
}
