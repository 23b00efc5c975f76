import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { GraphView, NodeView } from "../../server/src/lsp/ide-protocol";

export interface Box extends NodeView {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly points: readonly Point[];
}

/** What the page draws. Past a limit it has a `refusal`, and nothing else. */
export interface Drawing {
  readonly name: string;
  readonly refusal?: string;
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

// The layout runs in the extension host, which it must not hold up for long.
const MOST_NODES = 200;
const MOST_ARROWS = 400;

// In pixels, as media/graph.css has them.
const WIDTH = 164;
const LINE = 16;
const PADDING = 10;

const heightOf = ({ conditions, errors }: NodeView): number =>
  PADDING + LINE * (2 + Math.min(conditions.length, 1) + Math.min(errors.length, 1));

export function layOut({ name, nodes }: GraphView): Drawing {
  const links = nodes.flatMap(({ needs }, to) => needs.map((from) => ({ from, to })));
  const empty = { name, width: 0, height: 0, boxes: [], arrows: [] };
  if (nodes.length === 0) return { ...empty, refusal: "It has no resources yet." };
  if (nodes.length > MOST_NODES || links.length > MOST_ARROWS) {
    const limits = `${MOST_NODES} resources or ${MOST_ARROWS} dependencies`;
    return { ...empty, refusal: `It has more than ${limits}. "kro-analyzer graph" prints a graph of any size.` };
  }
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 10, edgesep: 6, ranksep: 36, marginx: 8, marginy: 8 });
  for (const [index, node] of nodes.entries()) graph.setNode(String(index), { width: WIDTH, height: heightOf(node) });
  for (const { from, to } of links) graph.setEdge(String(from), String(to), {});
  layout(graph);
  const boxes = nodes.map((node, index) => {
    const { x = 0, y = 0, width, height } = graph.node(String(index));
    return { ...node, left: x - width / 2, top: y - height / 2, width, height };
  });
  const arrows = links.map((link) => ({
    ...link,
    points: graph.edge(String(link.from), String(link.to)).points ?? [],
  }));
  const { width = 0, height = 0 } = graph.graph();
  return { name, width, height, boxes, arrows };
}
