import type { Range } from "../text/range";
import { isDamaged } from "./recovery";
import type { Entry, Mapping, Node, Sequence } from "./tree";

type Copy<Result> = (node: Node, parent: Node["parent"]) => Result;

/** Copies trees into another text. `replacement` may give a map's stand-in. */
export function relocator(
  source: string,
  damage: readonly Range[],
  move: (offset: number) => number,
  replacement?: Copy<Node | undefined>,
): Copy<Node> {
  const copy: Copy<Node> = (node, parent) => {
    const start = move(node.start);
    const end = move(node.end);
    if (node.kind === "scalar")
      return { kind: "scalar", start, end, source, parent, style: node.style, value: node.value };
    if (node.kind === "unreadable") return { kind: "unreadable", start, end, source, parent };
    if (node.kind === "list")
      return copyList(node, { kind: "list", start, end, source, parent, flow: node.flow, items: [] });
    return (
      replacement?.(node, parent) ??
      copyMap(node, {
        kind: "map",
        start,
        end,
        source,
        parent,
        flow: node.flow,
        entries: new Map(),
        damaged: damage.length > 0 && isDamaged(source, damage, { start, end }),
      })
    );
  };
  const copyList = ({ items }: Sequence, list: Sequence & { items: Node[] }): Node => {
    list.items = items.map((item) => copy(item, list));
    return list;
  };
  const copyMap = ({ entries }: Mapping, map: Mapping & { entries: Map<string, Entry> }): Node => {
    entries.forEach(({ name, key, value }) => {
      const moved = copy(value, map);
      map.entries.set(name, { name, key: copy(key, map) as Entry["key"], value: moved, written: moved });
    });
    return map;
  };
  return copy;
}
