// A game's tree of moves. A node is named by its place in the list of nodes, in which the main line comes first.

import { apply, emptyPosition } from "./rules.js";

/** @import {RecordNode, RecordPage} from "../replies.js" */
/** @import {Position} from "./rules.js" */
/** @typedef {RecordNode & {children: number[], moveNumber: number}} TreeNode */
/** @typedef {Omit<RecordPage, "nodes"> & {nodes: TreeNode[]}} Tree */

/**
 * @param {RecordPage[]} pages
 * @returns {Tree}
 */
export function treeOf(pages) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const node of pages.flatMap((page) => page.nodes)) {
    const parent = node.parent === null ? null : nodes[node.parent];
    parent?.children.push(nodes.length);
    nodes.push({ ...node, children: [], moveNumber: (parent?.moveNumber ?? 0) + (node.played ? 1 : 0) });
  }
  return { ...pages[0], nodes };
}

/**
 * The nodes from the root to this one.
 * @param {Tree} tree
 * @param {number} at
 * @returns {number[]}
 */
export function pathTo({ nodes }, at) {
  const path = [];
  for (let node = /** @type {?number} */ (at); node !== null; node = nodes[node].parent) path.push(node);
  return path.reverse();
}

/**
 * The nodes from the root, through this one, to the end of its line.
 * @param {Tree} tree
 * @param {number} at
 * @returns {number[]}
 */
export function lineThrough(tree, at) {
  let end = at;
  while (tree.nodes[end].children.length > 0) end = tree.nodes[end].children[0];
  return pathTo(tree, end);
}

/**
 * The node at which this one's variation leaves another line; null on the main line.
 * @param {Tree} tree
 * @param {number} at
 * @returns {?number}
 */
export function forkBefore(tree, at) {
  const path = pathTo(tree, at);
  return path.slice(0, -1).findLast((node, depth) => tree.nodes[node].children[0] !== path[depth + 1]) ?? null;
}

/**
 * @param {Tree} tree
 * @param {number} at
 * @returns {Position}
 */
export function positionAt(tree, at) {
  const position = { ...emptyPosition(tree.size), toPlay: tree.to_play };
  pathTo(tree, at).forEach((node) => apply(position, tree.nodes[node]));
  const { played, children } = tree.nodes[at];
  const next = children.length > 0 ? tree.nodes[children[0]].played : null;
  if (next && !played) position.toPlay = next.color;
  return position;
}
