import type { Node, Parser } from "web-tree-sitter";
import type { Range } from "../text/range";

export interface Expression extends Range {
  /** For a string with no template or escape in it. */
  readonly string?: string;
  /** For an object whose keys are all written out. */
  readonly members?: ReadonlyMap<string, Expression>;
}

export interface Block extends Range {
  readonly type: string;
  readonly labels: readonly string[];
  readonly attributes: ReadonlyMap<string, Expression>;
}

/** A name, or what follows one: `.name`, `[key]` or `[*]`. */
export interface Step extends Range {
  readonly kind: "name" | "index" | "splat";
  readonly name?: string;
}

/** Such as `a.b[0].c`. */
export interface Traversal {
  readonly steps: readonly Step[];
  /** The top-level block and the nearest attribute that it stands in. */
  readonly block: Block;
  readonly attribute: string;
}

export interface Hcl {
  /** The top-level ones. */
  readonly blocks: readonly Block[];
  readonly traversals: readonly Traversal[];
  /** The offset of the first syntax error. The rest is then empty. */
  readonly error?: number;
}

export type ParseHcl = (text: string) => Hcl;

/** `grammar` is the content of tree-sitter-hcl.wasm. */
export async function loadHclParser(grammar: Uint8Array): Promise<ParseHcl> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  const language = await Language.load(grammar);
  return (text) => parse(new Parser().setLanguage(language), text);
}

function parse(parser: Parser, text: string): Hcl {
  const tree = parser.parse(text);
  try {
    if (!tree || tree.rootNode.hasError) return { blocks: [], traversals: [], error: firstError(tree?.rootNode) };
    const found = bodyOf(tree.rootNode, "block").map((node) => ({ node, block: readBlock(node) }));
    return {
      blocks: found.map(({ block }) => block),
      traversals: found.flatMap(({ node, block }) => readTraversals(node, block)),
    };
  } finally {
    // Their memory is WebAssembly's, and is not collected.
    tree?.delete();
    parser.delete();
  }
}

function firstError(node: Node | undefined): number {
  const faulty = node?.children.find((child) => child.hasError);
  return faulty ? firstError(faulty) : (node?.startIndex ?? 0);
}

const rangeOf = (node: Node): Range => ({ start: node.startIndex, end: node.endIndex });

const partsOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];

const bodyOf = (node: Node, wanted: string): Node[] =>
  partsOf(partsOf(node).find(({ type }) => type === "body")).filter(({ type }) => type === wanted);

function readBlock(node: Node): Block {
  const [type = "", ...labels] = partsOf(node).flatMap((part) => wordOf(part) ?? []);
  const attributes = bodyOf(node, "attribute").flatMap((attribute) => {
    const [name, value] = partsOf(attribute);
    return name && value ? [[name.text, readExpression(value)] as const] : [];
  });
  return { ...rangeOf(node), type, labels, attributes: new Map(attributes) };
}

/** What a label or a key says, bare or in quotes. */
function wordOf(node: Node | undefined): string | undefined {
  if (node?.type === "identifier") return node.text;
  return node?.type === "string_lit" && !node.text.includes("\\") ? node.text.slice(1, -1) : undefined;
}

/** Passes through the nodes that only wrap another. Parentheses stop it, since they change what a key means. */
function innermost(node: Node): Node {
  const [only] = partsOf(node);
  return only?.startIndex === node.startIndex && only.endIndex === node.endIndex ? innermost(only) : node;
}

function readExpression(node: Node): Expression {
  const inner = innermost(node);
  if (inner.type !== "object")
    return { ...rangeOf(node), string: inner.type === "string_lit" ? wordOf(inner) : undefined };
  const members = new Map<string, Expression>();
  for (const element of partsOf(inner).filter(({ type }) => type === "object_elem")) {
    const [key, value] = partsOf(element);
    const name = key && wordOf(innermost(key));
    if (name === undefined || !value) return rangeOf(node);
    members.set(name, readExpression(value));
  }
  return { ...rangeOf(node), members };
}

function readTraversals(node: Node, block: Block): Traversal[] {
  return node.descendantsOfType("attribute").flatMap((attribute) =>
    attribute.descendantsOfType("variable_expr").map((variable) => {
      const steps: Step[] = [{ ...rangeOf(variable), kind: "name", name: variable.text }];
      // The grammar sets steps beside their variable, not under it.
      for (let next = variable.nextSibling; next && STEP_TYPES.has(next.type); next = next.nextSibling) {
        steps.push(...readSteps(next));
      }
      return { steps, block, attribute: partsOf(attribute)[0]?.text ?? "" };
    }),
  );
}

const STEP_TYPES = new Set(["get_attr", "index", "splat", "comment"]);

function readSteps(node: Node): Step[] {
  const [part] = partsOf(node);
  if (!part) return [];
  if (node.type === "get_attr") return [{ ...rangeOf(node), kind: "name", name: part.text }];
  if (node.type === "index") return [{ ...rangeOf(node), kind: "index" }];
  return [{ ...rangeOf(node), kind: "splat" }, ...partsOf(part).flatMap(readSteps)];
}
