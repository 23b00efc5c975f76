import { MORE_KEY } from "../../cel/evaluation/pending";
import { emptyAt, type Range } from "../../text/range";
import type { SourceMap, SourcePlace } from "../../text/source-map";
import { parseYaml } from "../../yaml/parse";
import { asMapping, isNull, isText, type Mapping, nodeAt, visit } from "../../yaml/tree";
import type { ManifestFile } from "./file";
import type { SourceGraph } from "./graph";
import { Rgd } from "./rgd";

/** The name of an expression that stands for a value which could not be worked out. */
export const unknownName = (index: number): string => `__unknown${index}`;

export const UNKNOWN_NAME = /\b__unknown(\d+)\b/;

export const withoutUnknownNames = (text: string): string => text.replace(/\$\{__unknown\d+\}|__unknown\d+/g, "…");

/** In a template, this key holds an unknown value, and then the expressions whose place is not known. */
export { MORE_KEY };

/** In the status, this key holds the CEL that TypeKro leaves out. No rule sees it, but the editor helps to complete it. */
export const DROPPED_KEY = "${dropped}";

/** The type of a spec field whose declaration was not understood. */
export const UNKNOWN_TYPE = "…";

/** The RGDs that TypeKro will render from one script, as far as they can be known. */
export interface Emitted {
  readonly file: ManifestFile;
  readonly map: SourceMap;
  readonly strings: Provenance["strings"];
}

/** What goes with the text of a script's RGDs. */
export interface Provenance {
  readonly map: SourceMap;
  readonly scripts: ReadonlyMap<string, string>;
  /** Every string of those scripts, as written. */
  readonly strings: () => (SourcePlace & { readonly text: string })[];
  /** Why each unknown value is so, by its number. */
  readonly unknowns: readonly string[];
}

/** Why each of the values in a text of a composition's RGD is not known. */
export const unknownsIn = (source: SourceGraph, text: string): string[] =>
  Array.from(text.matchAll(new RegExp(UNKNOWN_NAME, "g"))).flatMap(([name]) => source.whyUnknown(name) ?? []);

/** Says so if a declaration of a composition's spec was not understood. */
export function unknownInSpec({ node }: SourceGraph): string | undefined {
  let isKnown = true;
  visit(nodeAt(node, "spec", "schema", "spec") ?? node, (each) => {
    isKnown &&= each.kind !== "unreadable" && !asMapping(each)?.damaged;
  });
  return isKnown ? undefined : "A part of its spec is declared in a way that is not followed.";
}

class EmittedRgd extends Rgd {
  override readonly emitted = true;
  override readonly scripts: Provenance["scripts"];

  constructor(
    node: Mapping,
    file: Rgd["file"],
    private readonly provenance: Provenance,
    override readonly gaps: readonly string[],
  ) {
    super(node, file);
    this.scripts = provenance.scripts;
  }

  override placeOf(range: Range, path: string) {
    const { map } = this.provenance;
    return map.placeOf(range) ?? map.placeOf(this.node) ?? { path, range: emptyAt(0) };
  }

  override whyUnknown(name: string): string | undefined {
    return this.provenance.unknowns[Number(UNKNOWN_NAME.exec(name)?.[1])];
  }
}

/** `gaps` are what each document lacks altogether. */
export function readEmitted(provenance: Provenance, gaps: readonly string[][]): Emitted {
  const { map, strings } = provenance;
  const yaml = parseYaml(map.text);
  const rgds = yaml.documents.flatMap((document, index) => {
    const node = asMapping(document);
    if (node) markGaps(node);
    return node ? new EmittedRgd(node, yaml, provenance, gaps[index] ?? []) : [];
  });
  return { file: { yaml, rgds, sources: rgds, fragments: [], others: [] }, map, strings };
}

/** To the rules, what is not known looks like what a syntax error hides, of which they say nothing. */
function markGaps(root: Mapping): void {
  const status = asMapping(nodeAt(root, "spec", "schema", "status"));
  if (status) Object.assign(status, { entries: new Map([...status.entries].filter(([key]) => key !== DROPPED_KEY)) });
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
