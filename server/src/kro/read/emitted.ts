import type { SourceMap } from "../../text/source-map";
import { parseYaml } from "../../yaml/parse";
import { asMapping, isNull, isText, type Mapping, nodeAt, visit } from "../../yaml/tree";
import type { ManifestFile } from "./file";
import { Rgd } from "./rgd";

/** The name of an expression that stands for a value which could not be worked out. */
export const unknownName = (index: number): string => `__unknown${index}`;

export const UNKNOWN_NAME = /\b__unknown(\d+)\b/;

export const withoutUnknownNames = (text: string): string => text.replace(/\$\{__unknown\d+\}|__unknown\d+/g, "…");

/** The key of a map that may have more keys. In a template, it holds the expressions whose place is not known. */
export const MORE_KEY = "${…}";

/** The type of a spec field whose declaration was not understood. */
export const UNKNOWN_TYPE = "…";

/** The RGDs that TypeKro will render from one script, as far as they can be known. */
export interface Emitted {
  readonly file: ManifestFile;
  readonly map: SourceMap;
}

class EmittedRgd extends Rgd {
  override readonly emitted = true;

  constructor(
    node: Mapping,
    file: Rgd["file"],
    private readonly unknowns: readonly string[],
    override readonly gaps: readonly string[],
  ) {
    super(node, file);
  }

  override whyUnknown(name: string): string | undefined {
    return this.unknowns[Number(UNKNOWN_NAME.exec(name)?.[1])];
  }
}

/** `unknowns` are the reasons by number, and `gaps` what each document lacks altogether. */
export function readEmitted(map: SourceMap, unknowns: readonly string[], gaps: readonly string[][]): Emitted {
  const yaml = parseYaml(map.text);
  const rgds = yaml.documents.flatMap((document, index) => {
    const node = asMapping(document);
    if (node) markGaps(node);
    return node ? new EmittedRgd(node, yaml, unknowns, gaps[index] ?? []) : [];
  });
  return { file: { yaml, rgds, sources: rgds, fragments: [], others: [] }, map };
}

/** To the rules, what is not known looks like what a syntax error hides, of which they say nothing. */
function markGaps(root: Mapping): void {
  visit(root, (node) => {
    const more = node.kind === "map" ? node.entries.get(MORE_KEY) : undefined;
    if (node.kind !== "map" || !more) return;
    const entries = [...node.entries].filter(([, entry]) => entry !== more || !isNull(entry.value));
    Object.assign(node, { damaged: true, entries: new Map(entries) });
  });
  visit(nodeAt(root, "spec", "schema", "spec") ?? root, (node) => {
    if (isText(node) && node.value === UNKNOWN_TYPE) Object.assign(node, { kind: "unreadable" });
  });
}
