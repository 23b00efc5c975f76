import { count } from "../text/words";
import { type Picture, type PictureNode, traitsOf } from "./picture";

/** Mermaid reads quotes, HTML, Markdown and directives in a label, so all but plain signs become entities. */
const escaped = (text: string): string =>
  text.replace(/^[-+]|(?<=^\d+)[.)]|[^\p{L}\p{N} .,/=!?()'+-]/gu, (char) => `#${char.codePointAt(0)};`);

function shape(node: PictureNode, index: number): string {
  const { id, kind, conditions, errors, role, collection } = node;
  const lines = [
    [kind, ...traitsOf(node)].filter(Boolean).join(", "),
    ...conditions.map((condition) => `if ${condition}`),
    errors.length > 0 ? count(errors.length, "error") : "",
  ];
  const label = `"${[`${index + 1} · ${escaped(id)}`, ...lines.filter(Boolean).map(escaped)].join("<br>")}"`;
  if (collection) return `[[${label}]]`;
  if (role === "external") return `([${label}])`;
  return role === "hoisted" ? `{{${label}}}` : `[${label}]`;
}

function statements({ nodes, gaps = [] }: Picture, prefix: string): string[] {
  const styles = (node: PictureNode) =>
    [
      node.conditions.length > 0 && "stroke-dasharray:5 3",
      node.errors.length > 0 && "stroke:#d33,stroke-width:2px",
    ].filter(Boolean);
  const shapesIn = (parent: number | undefined): string[] =>
    nodes.flatMap((node, index) => {
      if (node.parent !== parent) return [];
      const [own, inner] = [`${prefix}${index + 1}${shape(node, index)}`, shapesIn(index)];
      return inner.length > 0 ? [`subgraph ${prefix}${index + 1}n[" "]`, ...indented([own, ...inner]), "end"] : own;
    });
  return [
    ...shapesIn(undefined),
    ...(gaps.length > 0 ? [`${prefix}0>"${gaps.map(escaped).join("<br>")}"]`] : []),
    ...nodes.flatMap(({ needs }, index) => needs.map((need) => `${prefix}${need + 1} --> ${prefix}${index + 1}`)),
    ...nodes.flatMap((node, index) => (styles(node).length > 0 ? `style ${prefix}${index + 1} ${styles(node)}` : [])),
  ];
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** An arrow leads from a resource to one that waits for it. Several graphs get a box each. */
export function toMermaid(pictures: readonly Picture[]): string {
  const lines = pictures.flatMap((picture, index) => {
    if (pictures.length === 1) return statements(picture, "r");
    const box = `g${index + 1}`;
    return [`subgraph ${box}["${escaped(picture.name) || " "}"]`, ...indented(statements(picture, `${box}r`)), "end"];
  });
  return `${["flowchart LR", ...indented(lines)].join("\n")}\n`;
}
