/** What a node does: apply an object, read one, hold data, set fields of another's object, or nest more nodes. */
export type Role = "template" | "ref" | "def" | "patch" | "graph";

/** The keys that cannot stand beside each role's. */
export const REFUSED_MODIFIERS: Readonly<Record<Role, readonly string[]>> = {
  template: [],
  ref: ["forEach"],
  def: [],
  patch: ["readyWhen"],
  graph: ["includeWhen", "readyWhen", "forEach"],
};

/** All that differs between the nodes of an RGD and those of a Graph. */
export interface Grammar {
  /** For messages: the document's kind, the document, one of its nodes, and what kro reconciles. */
  readonly words: {
    readonly kind: string;
    readonly document: string;
    readonly node: string;
    readonly reconciled: string;
  };
  /** The keys of which a node has exactly one. */
  readonly bodies: ReadonlyMap<string, Role>;
  /** Of ids and iterators. */
  readonly names: { readonly pattern: RegExp; readonly form: string; readonly reserved: ReadonlySet<string> };
  /** The quotes that the search for an expression's end knows of. */
  readonly quotes: string;
  /** A condition or a `forEach` list may be `dyn`. */
  readonly takesDyn: boolean;
  /** `apiVersion` and `kind` may hold expressions. */
  readonly computesKinds: boolean;
  /** A node waits for the `readyWhen` of those that it reads. */
  readonly awaitsReadiness: boolean;
}

const wordsIn = (text: string) => new Set(text.split(/\s+/));

export const BOTH_QUOTES = `"'`;

export const RGD_GRAMMAR: Grammar = {
  words: { kind: "RGD", document: "An RGD", node: "resource", reconciled: "instance" },
  bodies: new Map([
    ["template", "template"],
    ["externalRef", "ref"],
  ]),
  names: {
    pattern: /^[a-z][a-zA-Z0-9]*$/,
    form: "be lowerCamelCase, of letters and digits only",
    reserved: wordsIn(
      `apiVersion context dependency dependencies each externalRef externalReference externalRefs externalReferences
      graph instance item items kind kro metadata namespace object resource resourcegraphdefinition
      resourceGraphDefinition resources root runtime schema self serviceAccountName spec status this variables vars
      version`,
    ),
  },
  quotes: '"',
  takesDyn: false,
  computesKinds: false,
  awaitsReadiness: true,
};

/** From kro's `pkg/graphengine/compiler`. */
export const GRAPH_GRAMMAR: Grammar = {
  words: { kind: "Graph", document: "A Graph", node: "node", reconciled: "Graph" },
  bodies: new Map((["template", "ref", "def", "patch", "graph"] as const).map((role) => [role, role])),
  names: {
    pattern: /^[A-Za-z][A-Za-z0-9]*$/,
    form: "start with a letter, and have only letters and digits",
    reserved: wordsIn(
      "apiVersion context each graph graphengine item items kind kro metadata namespace object self spec status this",
    ),
  },
  quotes: BOTH_QUOTES,
  takesDyn: true,
  computesKinds: true,
  awaitsReadiness: false,
};
