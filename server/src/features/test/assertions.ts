import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Rendering } from "../../kro/render";
import { asData, type Data, exactValue, metadataOf, objectName } from "../../kro/render/data";
import { concealed } from "../../kro/render/secrets";
import type { Range } from "../../text/range";
import { code, series } from "../../text/words";
import { itemsOf, nodeAt } from "../../yaml/tree";
import { whyNotTrue } from "./cel";
import { difference } from "./diff";
import type { TestCase } from "./file";
import { cutTo, hasPart } from "./partial";

/** What does not hold, and where the case file expects it. */
export interface Mismatch {
  readonly range: Range;
  readonly lines: readonly string[];
}

interface Rendered {
  readonly graph: TypedGraph;
  readonly instance: Data;
  readonly rendering: Rendering;
  readonly showSecrets: boolean;
}

export function unmetAssertions({ node, expected }: TestCase, rendered: Rendered): Mismatch[] {
  const { graph, instance, rendering, showSecrets } = rendered;
  const judges: Record<string, (written: unknown) => string[]> = {
    contains: (part) => whyNotContained(asData(part), rendered),
    absent: (part) => whyNotAbsent(asData(part), rendered, [expected.waiting].flat()),
    assert: (text) => whyNotTrue(String(text), graph, instance, rendering, showSecrets),
  };
  return Object.entries(judges).flatMap(([key, judge]) =>
    itemsOf(nodeAt(node, "expect", key)).flatMap((item) => {
      const lines = judge(exactValue(item));
      return lines.length > 0 ? { range: item, lines } : [];
    }),
  );
}

const nameOf = (object: Data): string => objectName(asData(concealed(object)));

function whyNotContained(part: Data, { rendering, showSecrets }: Rendered): string[] {
  const ofKind = rendering.objects.map(({ marked }) => marked).filter(({ kind }) => kind === part.kind);
  if (ofKind.some((object) => hasPart(object, part))) return [];
  const nearest = ofKind.find((object) => hasPart(metadataOf(object).name, metadataOf(part).name)) ?? ofKind[0];
  if (!nearest) return [`No ${part.kind} is rendered.`];
  return [`No ${part.kind} has these fields.`, ...difference(nameOf(nearest), part, cutTo(nearest, part), showSecrets)];
}

function whyNotAbsent(part: Data, { graph, rendering }: Rendered, foreseen: readonly unknown[]): string[] {
  const present = rendering.objects.filter(({ marked }) => hasPart(marked, part));
  if (present.length > 0)
    return [`Expected no such object, but kro applies ${series(present.map(({ marked }) => code(nameOf(marked))))}.`];
  return rendering.waiting.flatMap(({ id }) => {
    const resource = graph.source.resource(id);
    if (foreseen.includes(id) || resource?.role !== "template" || resource.gvk?.kind !== part.kind) return [];
    return `${code(id)} is waiting, and may yet give such an object. Observe what it needs, or list it in \`waiting\`.`;
  });
}
