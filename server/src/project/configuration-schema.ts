import * as v from "valibot";
import { GATES, OMIT_GATE, VERSION_PATTERN } from "../kro/releases";
import { RULES } from "../rules/all";
import { nearest } from "../text/words";

const described = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));

const globs = v.array(v.pipe(v.string(), v.nonEmpty("must not be empty")));

export const RULE_NAMES = [...new Set(RULES.flatMap(({ id }) => [id.slice(0, id.indexOf("/")), id]))].sort();

const VERSION_MESSAGE = "must be a version with three numbers, such as 0.9.3";

/** Any gate may be named, since kro adds them often. A near miss of one that matters is surely a slip. */
export const isGateName = (name: string): boolean =>
  /^[A-Z][A-Za-z\d]*$/.test(name) && (GATES.includes(name) || !nearest(name, GATES));

export const SeveritySetting = v.picklist(["off", "info", "warning", "error"]);

const settings = {
  kroVersion: described(
    v.pipe(v.string(VERSION_MESSAGE), v.regex(VERSION_PATTERN, VERSION_MESSAGE)),
    "The version of kro that judges the files, such as 0.9.3.",
  ),
  featureGates: described(
    v.array(v.pipe(v.string(), v.check(isGateName, `must be a feature gate, such as ${OMIT_GATE}`))),
    "The feature gates that kro has on.",
  ),
  rules: described(
    v.strictObject(Object.fromEntries(RULE_NAMES.map((name) => [name, v.optional(SeveritySetting)]))),
    "Severities, by rule id or by family.",
  ),
};

export const ConfigurationFile = v.strictObject({
  $schema: v.optional(v.string()),
  ...settings,
  crds: described(globs, "Files, folders and URLs that hold CRDs. `kro-analyzer schemas pull` downloads the URLs."),
  catalogs: described(
    globs,
    "Catalogues of JSON schemas for the kinds that have no other: `default`, folders, and URL or path templates in kubeconform's syntax.",
  ),
  baseline: described(v.string(), "The file of findings that `check --update-baseline` recorded, and that are hidden."),
  exclude: described(globs, "Globs of files that are not checked."),
  labelCopyingOperators: described(
    v.array(
      v.strictObject({
        group: v.string(),
        kind: v.string(),
        creates: v.array(v.string()),
        remedy: v.optional(v.string()),
      }),
    ),
    "Operators that copy a resource's labels onto the kinds that they create.",
  ),
  acceptedDrift: described(
    v.array(
      v.pipe(
        v.strictObject({ kind: v.optional(v.string()), path: v.optional(v.string()), manager: v.optional(v.string()) }),
        v.check(({ path, manager }) => Boolean(path || manager), "must name a `path` or a `manager`"),
      ),
    ),
    "Fields of live objects that `inspect` lets others set, by path, by manager or by both.",
  ),
  overrides: described(
    v.array(v.strictObject({ files: globs, ...settings })),
    "Settings for the files that match a glob. Later entries win.",
  ),
});

export type ConfigurationValues = v.InferOutput<typeof ConfigurationFile>;

/** The keys that are valid at a path, for suggesting one. */
export function validKeys(path: readonly unknown[]): string[] {
  if (path.at(-1) === "rules") return RULE_NAMES;
  if (path[0] === "overrides") return ["files", ...Object.keys(settings)];
  return path.length === 0 ? Object.keys(ConfigurationFile.entries) : [];
}
