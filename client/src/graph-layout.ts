import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { GraphView, NodeView } from "../../server/src/lsp/ide-protocol";
import { type Label, labelOf } from "./graph-label";

export interface Box extends NodeView, Label {
  readonly left: number;
  readonly top: number;
}

export interface Arrow {
  readonly from: number;
  readonly to: number;
  /** Each step of the arrow keeps within the rectangle between its two points, and no box lies there. */
  readonly points: readonly Point[];
}

/** Surrounds a box and the nested graph that it holds. */
export interface Frame {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** What the page draws. Past a limit it has a `refusal`, and nothing else. */
export interface Drawing {
  readonly name: string;
  readonly refusal?: string;
  /** The arrows lead down, and not to the right. */
  readonly downwards?: boolean;
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
  readonly frames: readonly Frame[];
}

type Picture = Omit<Drawing, "name">;
type Link = Omit<Arrow, "points">;

interface Column {
  readonly middle: number;
  readonly left: number;
  readonly right: number;
}

// The layout runs in the extension host, which it must not hold up for long.
const MOST_NODES = 200;
const MOST_ARROWS = 400;

const MARGIN = 16;
/** About the width of a panel beside the editor, in pixels. */
const PANEL = 700;

const geometryOf = (boxes: readonly (NodeView & Label)[]): string =>
  JSON.stringify(boxes.map(({ width, height, needs, parent }) => [width, height, needs, parent]));

/** Most edits change only words, and then the places of the `earlier` drawing serve again. */
export function layOut({ name, nodes }: GraphView, earlier?: Drawing): Drawing {
  const links = nodes.flatMap(({ needs }, to) => needs.map((from) => ({ from, to })));
  const empty = { name, width: 0, height: 0, boxes: [], arrows: [], frames: [] };
  if (nodes.length === 0) return { ...empty, refusal: "It has no resources yet." };
  if (nodes.length > MOST_NODES || links.length > MOST_ARROWS) {
    const limits = `${MOST_NODES} resources or ${MOST_ARROWS} dependencies`;
    return { ...empty, refusal: `It has more than ${limits}. "kro-analyzer graph" prints a graph of any size.` };
  }
  const labelled = nodes.map((node) => ({ ...node, ...labelOf(node) }));
  if (earlier && geometryOf(earlier.boxes) === geometryOf(labelled))
    return { ...earlier, name, boxes: earlier.boxes.map((box, index) => ({ ...box, ...labelled[index] })) };
  const across = place(labelled, links, 52);
  if (across.width <= Math.max(PANEL, 2 * across.height)) return { name, ...across };
  // A long chain makes a strip, of which a panel shows little.
  const down = transposed(place(labelled.map(turned), links, 36));
  return { name, ...(down.width < across.width ? down : across) };
}

const turned = <Part extends Pick<Frame, "width" | "height">>(part: Part): Part => ({
  ...part,
  width: part.height,
  height: part.width,
});

function transposed(picture: Picture): Picture {
  const moved = <Part extends Frame>(part: Part): Part => ({ ...turned(part), left: part.top, top: part.left });
  return {
    ...turned(picture),
    downwards: true,
    boxes: picture.boxes.map(moved),
    frames: picture.frames.map(moved),
    arrows: picture.arrows.map((arrow) => ({ ...arrow, points: arrow.points.map(({ x, y }) => ({ x: y, y: x })) })),
  };
}

/** Puts the boxes in columns from left to right, with a `gap` between columns. */
function place(labelled: readonly (NodeView & Label)[], links: readonly Link[], gap: number): Picture {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 5, ranksep: gap });
  for (const [index, { width, height }] of labelled.entries()) graph.setNode(String(index), { width, height });
  for (const { from, to } of links) if (from !== to) graph.setEdge(String(from), String(to), {});
  const clusters = nest(graph, labelled);
  layout(graph);

  const placed = labelled.map((node, index) => {
    const { x = 0, y = 0 } = graph.node(String(index));
    return { node, x, y };
  });
  const columnAt = (middle: number): Column => {
    const width = Math.max(...placed.filter(({ x }) => x === middle).map(({ node }) => node.width));
    return { middle, left: middle - width / 2, right: middle + width / 2 };
  };
  const columns = [...new Set(placed.map(({ x }) => x))].sort((a, b) => a - b).map(columnAt);
  const boxes = placed.map(({ node, x, y }) => ({ ...node, left: columnAt(x).left, top: y - node.height / 2 }));
  const arrows = links.map(({ from, to }) => {
    const [source, target] = [boxes[from], boxes[to]] as [Box, Box];
    if (from === to) return { from, to, points: loop(source) };
    const bends = graph.edge(String(from), String(to)).points ?? [];
    const points =
      source.left < target.left
        ? route(source, target, bends, columns)
        : route(target, source, bends, columns).reverse();
    return { from, to, points };
  });
  const frames = clusters.map((cluster) => {
    const { x = 0, y = 0, width, height } = graph.node(cluster);
    return { left: x - width / 2, top: y - height / 2, width, height };
  });
  return withMargin(boxes, arrows, frames);
}

/** Gives the clusters that it adds. No edge may end at a cluster, so a parent is a box inside its own. */
function nest(graph: Graph<GraphLabel, NodeLabel, EdgeLabel>, nodes: readonly NodeView[]): string[] {
  const parents = new Set(nodes.flatMap(({ parent }) => parent ?? []));
  const clusterOf = (index: number) => `cluster ${index}`;
  for (const index of parents) {
    graph.setNode(clusterOf(index), { width: 0, height: 0 });
    graph.setParent(String(index), clusterOf(index));
  }
  for (const [index, { parent, needs }] of nodes.entries()) {
    if (parent === undefined) continue;
    graph.setParent(parents.has(index) ? clusterOf(index) : String(index), clusterOf(parent));
    // An edge that is not drawn puts the parent first, where it reads as the frame's title.
    const isFirst = needs.every((need) => nodes[need]?.parent !== parent);
    if (isFirst) graph.setEdge(String(parent), String(index), {});
    // What reads a nested graph waits for all of it, so it stands past the frame.
    for (let holder: number | undefined = parent; holder !== undefined; holder = nodes[holder]?.parent) {
      const level = nodes[holder]?.parent;
      for (const [at, reader] of nodes.entries())
        if (at > index && reader.parent === level && reader.needs.includes(holder))
          graph.setEdge(String(index), String(at), {});
    }
  }
  return [...parents].map(clusterOf);
}

const levelOf = ({ top, height }: Box): number => top + height / 2;

/** Crosses each column level, in the lane that dagre kept free there, and changes height only between columns. */
function route(first: Box, last: Box, bends: readonly Point[], columns: readonly Column[]): Point[] {
  const crossings = columns
    .filter(({ left }) => left >= first.left && left < last.left)
    .flatMap(({ left, middle, right }, index) => {
      const lane = index > 0 ? bends.find(({ x }) => Math.abs(x - middle) < 1) : undefined;
      const y = lane?.y ?? levelOf(first);
      return [
        { x: index > 0 ? left : left + first.width, y },
        { x: right, y },
      ];
    });
  return [...crossings, { x: last.left, y: levelOf(last) }];
}

function loop(box: Box): Point[] {
  const [x, y] = [box.left + box.width, levelOf(box)];
  return [
    { x, y: y - 8 },
    { x: x + 14, y: y - 8 },
    { x: x + 14, y: y + 8 },
    { x, y: y + 8 },
  ];
}

/** The size that dagre gives counts only the boxes, and an arrow may pass above or below them all. */
function withMargin(boxes: readonly Box[], arrows: readonly Arrow[], frames: readonly Frame[]): Picture {
  const corners = [
    ...[...boxes, ...frames].flatMap(({ left, top, width, height }) => [
      { x: left, y: top },
      { x: left + width, y: top + height },
    ]),
    ...arrows.flatMap(({ points }) => points),
  ];
  const down = MARGIN - corners.reduce((least, { y }) => Math.min(least, y), Infinity);
  const extent = (axis: keyof Point) => corners.reduce((most, corner) => Math.max(most, corner[axis]), 0);
  const moved = <Part extends Frame>(part: Part): Part => ({ ...part, left: part.left + MARGIN, top: part.top + down });
  return {
    width: extent("x") + 2 * MARGIN,
    height: extent("y") + down + MARGIN,
    boxes: boxes.map(moved),
    frames: frames.map(moved),
    arrows: arrows.map((arrow) => ({
      ...arrow,
      points: arrow.points.map(({ x, y }) => ({ x: x + MARGIN, y: y + down })),
    })),
  };
}
