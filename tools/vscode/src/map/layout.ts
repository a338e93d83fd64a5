// Places the nodes and arrows of a story's map, with dagre.

import { graphlib, layout } from "@dagrejs/dagre";

import type { MapEdge, MapNode, StoryMap } from "../protocol";

export interface Point {
  x: number;
  y: number;
}

/** A rectangle round its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface PlacedNode extends Box {
  id: string;
  name: string;
  detail: string;
  isElsewhere: boolean;
  /** The node that stands for every computed target has none. */
  node?: MapNode;
}

/** All the ways from one node to another, as one arrow. Its box is that of its labels. */
export interface PlacedEdge extends Box {
  from: string;
  to: string;
  labels: string[];
  isCall: boolean;
  points: Point[];
}

export interface Layout {
  nodes: PlacedNode[];
  edges: PlacedEdge[];
  bounds: Box;
}

/** The height of a row of an arrow's labels. */
export const ROW = 14;
/** From a node to the labels of an arrow that comes back to it. */
const LOOP = 26;
const MOST_LABELS = 4;
/** No node's id, since each of those has a slash. */
const COMPUTED = "computed";
const UNPLACED = { x: 0, y: 0 };

/** `uri` is the script in the editor. `measure` gives the width of a text in a class of the style sheet. */
export function layOut(map: StoryMap, uri: string, measure: (text: string, style: "name" | "detail") => number): Layout {
  const sized = (id: string, name: string, detail: string, isElsewhere: boolean): PlacedNode => {
    const width = Math.max(measure(name, "name") + 44, measure(detail, "detail") + 20);
    return { ...UNPLACED, id, name, detail, isElsewhere, width, height: detail ? 44 : 30 };
  };
  const nodes = map.nodes.map((node): PlacedNode => {
    const isElsewhere = node.place.uri !== uri;
    return { ...sized(node.id, isElsewhere ? `${node.script}/${node.name}` : node.name, node.words, isElsewhere), node };
  });
  if (map.edges.some((edge) => edge.to === null)) {
    nodes.push(sized(COMPUTED, "(computed in play)", "", true));
  }
  const edges = bundled(map.edges);
  for (const edge of edges) {
    edge.width = Math.max(0, ...edge.labels.map((label) => measure(label, "detail")));
    edge.height = edge.labels.length * ROW;
  }

  const graph = new graphlib.Graph({ multigraph: true });
  const frame = { nodesep: 24, ranksep: 40, edgesep: 16, marginx: 16, marginy: 16, width: 0, height: 0 };
  graph.setGraph(frame);
  // Dagre writes each place into the object that it is given.
  const slots = nodes.map((node) => {
    const loop = edges.find((edge) => edge.from === node.id && edge.to === node.id);
    const slot = { ...UNPLACED, width: node.width, height: Math.max(node.height, loop?.height ?? 0) };
    // Dagre's own loops do not touch their node. The room for one is on both sides, so that arrows aim at the node's middle.
    slot.width += loop ? 2 * (LOOP + loop.width) : 0;
    graph.setNode(node.id, slot);
    return { node, loop, slot };
  });
  const between = edges.filter((edge) => edge.from !== edge.to);
  between.forEach((edge) => graph.setEdge(edge.from, edge.to, Object.assign(edge, { labelpos: "c" }), String(edge.isCall)));
  if (nodes.length > 0) {
    layout(graph);
  }
  for (const { node, loop, slot } of slots) {
    Object.assign(node, { x: slot.x, y: slot.y });
    if (loop) {
      placeLoop(loop, node);
      between.filter((edge) => edge.from === node.id).forEach(({ points }) => attach(points, 0, node));
      between.filter((edge) => edge.to === node.id).forEach(({ points }) => attach(points, points.length - 1, node));
    }
  }
  return { nodes, edges, bounds: { x: frame.width / 2, y: frame.height / 2, width: frame.width, height: frame.height } };
}

/** Puts an arrow that comes back to its node on that node's right. */
function placeLoop(loop: PlacedEdge, { x, y, width }: Box): void {
  const [edge, far] = [x + width / 2, x + width / 2 + LOOP - 6];
  loop.points = [
    { x: edge, y: y - 9 },
    { x: far, y: y - 9 },
    { x: far, y: y + 9 },
    { x: edge, y: y + 9 },
  ];
  Object.assign(loop, { x: edge + LOOP + loop.width / 2, y });
}

/** Moves an end of an arrow from the room round a node to the node's top or bottom. */
function attach(points: Point[], end: number, { x, y, width, height }: Box): void {
  const point = points[end];
  if (point) {
    const reach = width / 2 - 12;
    points[end] = { x: Math.min(x + reach, Math.max(x - reach, point.x)), y: y + (point.y < y ? -height : height) / 2 };
  }
}

function bundled(edges: MapEdge[]): PlacedEdge[] {
  const bundles = new Map<string, PlacedEdge>();
  for (const { from, to, label, isCall } of edges) {
    const key = JSON.stringify([from, to, isCall && from !== to]);
    const bundle = bundles.get(key) ?? { ...UNPLACED, width: 0, height: 0, from, to: to ?? COMPUTED, isCall, labels: [], points: [] };
    bundles.set(key, bundle);
    bundle.labels.push(...(label ? [label] : []));
  }
  for (const { labels } of bundles.values()) {
    if (labels.length > MOST_LABELS) {
      labels.splice(MOST_LABELS - 1, Infinity, `and ${labels.length - MOST_LABELS + 1} more`);
    }
  }
  return [...bundles.values()];
}
