import { type Expr, selectionPath, walk } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { IMMUTABLE_RULE } from "../../kro/read/simpleschema/markers";
import { schemaAt } from "../../kube/schema/schema";
import { memo } from "../../text/memo";
import { code } from "../../text/words";
import { entriesOf, itemsOf, type Node, nodeAt, type Scalar, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const unusedField: Rule = {
  id: "structure/unused-field",
  severity: "warning",
  summary: "Nothing reads a spec field, so setting it has no effect.",
  check: {
    *rgd(rgd, { severities }) {
      const { source, expressions } = rgd;
      // Compositions that also run in direct mode declare many fields that their RGD has no use for.
      if (source.rendered && !severities[unusedField.id]) return;
      // An RGD that creates nothing only holds data for others to read.
      if (source.resources.every(({ external }) => external)) return;
      const reads = new Set(expressions.flatMap(({ parsed }) => pathsIn(parsed.root)));
      const unread = [...unreadIn(nodeAt(source.schema, "spec"), [], reads)].filter(
        ({ path }) => !hasOtherUse(rgd, path),
      );
      if (unread.length === 0 || mayHideReads(rgd)) return;
      const hint = source.rendered
        ? " If the composition tests it, that branch was frozen when TypeKro rendered it."
        : " Use it in a resource, or remove it, which is a breaking change for an RGD in use.";
      for (const { key, path } of unread)
        yield { range: key, message: `Nothing reads ${code(path.join("."))}, so setting it has no effect.${hint}` };
    },
  },
};

/** Each path under `schema` that a tree reads whole, and with a final dot each that it passes through. */
const pathsIn = memo((root: Expr): string[] => {
  const paths: string[] = [];
  walk(root, (node, parent) => {
    const path = selectionPath(node);
    if (path?.[0] === "schema") paths.push(path.map(propertyName).join(".") + (parent?.kind === "select" ? "." : ""));
  });
  return paths;
});

function* unreadIn(
  fields: Node | undefined,
  outer: readonly string[],
  reads: ReadonlySet<string>,
): Generator<{ key: Scalar; path: string[] }> {
  const prefix = ["schema.spec", ...outer].join(".");
  if (reads.has("schema") || reads.has(prefix)) return;
  for (const { name, key, value } of entriesOf(fields)) {
    const path = [...outer, name];
    if (reads.has(`${prefix}.${name}.`)) yield* unreadIn(value, path, reads);
    else if (!reads.has(`${prefix}.${name}`) && name !== "typekroArtifactBindings") yield { key, path };
  }
}

/** A printer column shows it, or a validation rule judges it. */
function hasOtherUse({ source, simpleSchema }: TypedRgd, path: readonly string[]): boolean {
  const isShown = (column: Node) => {
    const [section, ...shown] = textAt(column, "jsonPath")?.value.match(/[\w-]+/g) ?? [];
    return section === "spec" && shown.slice(0, path.length).every((name, index) => name === path[index]);
  };
  const rules = schemaAt(simpleSchema.spec, path)?.["x-kubernetes-validations"] ?? [];
  return (
    rules.some(({ rule }) => rule !== IMMUTABLE_RULE) ||
    itemsOf(nodeAt(source.schema, "additionalPrinterColumns")).some(isShown)
  );
}

/** Another mistake may stand where a field was meant to be read. */
function mayHideReads(rgd: TypedRgd): boolean {
  const { file, node, fields, resources } = rgd.source;
  const mentions = (text: string) => text.split("schema.spec").length - 1;
  const written = mentions(file.text.slice(node.start, node.end).replace(/(^|\s)#.*/g, ""));
  return (
    file.damage.length > 0 ||
    resources.some(({ body }) => !body) ||
    fields.some(({ unclosed }) => unclosed.length > 0) ||
    rgd.expressions.some((expression) => !rgd.isSound(expression)) ||
    // Some stand where kro evaluates nothing, as in a key.
    written > rgd.expressions.reduce((sum, { text }) => sum + mentions(text), 0)
  );
}
