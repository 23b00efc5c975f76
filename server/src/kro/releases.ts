import type { LibraryName } from "./library";

/** All that differs between versions of kro. To follow a new one, add a row to `CHANGES`. */
export interface Release {
  readonly version: string;
  readonly libraries: readonly LibraryName[];
  /** Functions that CEL has, but which kro's search for unknown names trips over. */
  readonly hiddenFunctions: readonly string[];
  /** A macro within another, with a variable of the same name, makes kro forget the outer variable. */
  readonly forgetsReusedVariables: boolean;
  /** Keys of the RGD itself that this version lacks. */
  readonly absentKeys: readonly string[];
  readonly absentMarkers: readonly string[];
  readonly reservedLabelPrefixes: readonly string[];
  readonly reservedAnnotationPrefixes: readonly string[];
  readonly mostDimensions: number;
  /** A string template is one `+` expression, and not parts that are checked singly. */
  readonly joinsTemplates: boolean;
  readonly includeWhenReadsResources: boolean;
  /** A last marker without `=` is refused, and not dropped. */
  readonly strictMarkers: boolean;
  /** `float` becomes OpenAPI's `number`, and not a type that the API server refuses. */
  readonly float: boolean;
  readonly statusReadsSchema: boolean;
  /** `status.conditions` is a list of conditions, and no ordinary field. */
  readonly customConditions: boolean;
  /** `each` has one collection's type in all the collections of an RGD. */
  readonly sharesEachType: boolean;
  /** An update may not take the default from a required field. */
  readonly refusesLostDefaults: boolean;
  /** An update may not add or tighten a bound. */
  readonly refusesTighterBounds: boolean;
  /** What kro must be allowed on the `/status` of its instances. */
  readonly statusVerbs: readonly string[];
  /** Ids that this version reserves, beside those that all do. */
  readonly reservedIds: readonly string[];
  /** The quotes that the search for an expression's end knows of. */
  readonly quotes: string;
  /** A `${` that never closes is refused, and not sent as text. */
  readonly refusesUnclosed: boolean;
  /** An expression may give a whole selector, or a whole part of one. */
  readonly computedSelectors: boolean;
  /** Annotations under a reserved prefix that a template may carry, each with the gate that allows it. */
  readonly gatedAnnotations: ReadonlyMap<string, string>;
  /** It has the `Graph` kind, behind a gate. */
  readonly graphKind: boolean;
}

export const OMIT_GATE = "CELOmitFunction";
export const GRAPH_GATE = "GraphKind";
const DELETION_GATE = "DeletionPolicy";
/** The gates that change a verdict. */
export const GATES = [OMIT_GATE, GRAPH_GATE, DELETION_GATE];
export const DELETION_POLICY = "kro.run/deletion-policy";

const OLDEST: Release = {
  version: "0.8.5",
  libraries: ["standard", "optionals", "strings", "lists", "encoders", "urls", "regex", "seededString"],
  hiddenFunctions: [
    ...["of", "ofNonZeroValue", "none", "unwrap"].map((name) => `optional.${name}`),
    ...["strings.quote", "optMap", "optFlatMap", "sortBy"],
  ],
  forgetsReusedVariables: true,
  absentKeys: ["scope", "selector", "shortNames", "categories"],
  absentMarkers: ["listType", "listMapKey"],
  reservedLabelPrefixes: ["kro.run/"],
  reservedAnnotationPrefixes: [],
  mostDimensions: Number.POSITIVE_INFINITY,
  joinsTemplates: false,
  includeWhenReadsResources: false,
  strictMarkers: false,
  float: false,
  statusReadsSchema: false,
  customConditions: false,
  sharesEachType: false,
  refusesLostDefaults: false,
  refusesTighterBounds: false,
  statusVerbs: ["update"],
  reservedIds: [],
  quotes: '"',
  refusesUnclosed: false,
  computedSelectors: false,
  gatedAnnotations: new Map(),
  graphKind: false,
};

/** `libraries` are those that a version adds; every other field replaces the one before. */
const CHANGES: readonly (Partial<Release> & Pick<Release, "version" | "libraries">)[] = [
  {
    version: "0.9.0",
    libraries: [
      "twoVariable",
      "bindings",
      "kubernetesLists",
      "quantity",
      "merge",
      "json",
      "listEdits",
      "seededInt",
      "omit",
    ],
    hiddenFunctions: [],
    forgetsReusedVariables: false,
    absentKeys: ["shortNames", "categories"],
    mostDimensions: 10,
    joinsTemplates: true,
    includeWhenReadsResources: true,
    strictMarkers: true,
    sharesEachType: true,
    refusesLostDefaults: true,
  },
  { version: "0.9.1", libraries: ["hash"] },
  { version: "0.9.2", libraries: ["ip", "cidr", "semver"], absentMarkers: [], float: true, refusesTighterBounds: true },
  { version: "0.9.3", libraries: ["runtime"], statusReadsSchema: true, customConditions: true },
  {
    version: "0.9.4",
    libraries: ["deepMerge", "jsonEncode"],
    absentKeys: [],
    reservedLabelPrefixes: ["kro.run/", "internal.kro.run/"],
    reservedAnnotationPrefixes: ["kro.run/", "internal.kro.run/"],
    sharesEachType: false,
  },
  {
    version: "0.10.0",
    libraries: ["simpleSchema"],
    statusVerbs: ["get", "update", "patch"],
    reservedIds: ["graphengine"],
    quotes: `"'`,
    refusesUnclosed: true,
    computedSelectors: true,
    gatedAnnotations: new Map([[DELETION_POLICY, DELETION_GATE]]),
    graphKind: true,
  },
];

/** Oldest first. */
export const RELEASES: readonly Release[] = accumulate();

function accumulate(): Release[] {
  const releases = [OLDEST];
  for (const change of CHANGES) {
    const before = releases.at(-1) ?? OLDEST;
    releases.push({ ...before, ...change, libraries: [...before.libraries, ...change.libraries] });
  }
  return releases;
}

export const NEWEST = RELEASES.at(-1) ?? OLDEST;
export const ASSUMED_VERSION = "0.9.3";
export const FIRST_WITH_GRAPHS = RELEASES.find(({ graphKind }) => graphKind) ?? NEWEST;

/** The kro that judges a file. */
export interface Kro {
  /** As the user or the cluster gave it. */
  readonly version: string;
  readonly source: "flag" | "configuration" | "cluster" | "assumed";
  readonly release: Release;
  /** False when `release` is only the nearest that we know. */
  readonly known: boolean;
  readonly gates: readonly string[];
  /** False when a cluster told its version, but would not show its gates. */
  readonly gatesKnown: boolean;
}

export const VERSION_PATTERN = /^v?(\d+)\.(\d+)(?:\.(\d+))?(?:[-+][\w.+-]+)?$/;

/** A version without its patch number stands for the last release of that line. */
function numbersOf(version: string): [minor: number, patch: number] {
  const [, major = "0", minor = "0", patch] = VERSION_PATTERN.exec(version) ?? [];
  return [Number(major) * 1000 + Number(minor), patch === undefined ? Number.POSITIVE_INFINITY : Number(patch)];
}

export function kroOf(version: string, source: Kro["source"], gates?: readonly string[]): Kro {
  const [minor, patch] = numbersOf(version);
  const release = RELEASES.findLast((each) => {
    const [eachMinor, eachPatch] = numbersOf(each.version);
    return eachMinor < minor || (eachMinor === minor && eachPatch <= patch);
  });
  const known = release !== undefined && numbersOf(release.version)[0] === minor;
  const gatesKnown = gates !== undefined || source !== "cluster";
  return {
    version: version.replace(/^v/, ""),
    source,
    release: release ?? OLDEST,
    known,
    gates: gates ?? [],
    gatesKnown,
  };
}

export function kroText({ version, source, release, known }: Kro): string {
  const notes = [source === "assumed" && "assumed", source === "cluster" && "from the cluster"];
  const note = [...notes, !known && `judged as ${release.version}`].filter(Boolean).join(", ");
  return `kro ${version}${note && ` (${note})`}`;
}
