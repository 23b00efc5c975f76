import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import * as v from "valibot";
import { resolveCatalog } from "../cluster/catalog-locations";
import { isUrl } from "../cluster/schema-downloads";
import { ancestors, shownPath } from "../host/paths";
import type { Range } from "../text/range";
import { parseYaml } from "../yaml/parse";
import { headOf, isNull, type Node, toPlain } from "../yaml/tree";
import { ConfigurationFile, type ConfigurationValues, validKeys } from "./configuration-schema";
import { locateIssue } from "./shape-issues";

export const CONFIGURATION_FILE = "kro-analyzer.yaml";

export const CONFIGURATION_FILES = [CONFIGURATION_FILE, "kro-analyzer.yml"];

export const isConfigurationFile = (path: string): boolean => CONFIGURATION_FILES.includes(basename(path));

export interface ConfigurationProblem {
  readonly range: Range;
  readonly message: string;
}

/** One `kro-analyzer.yaml`. With any problem it counts as empty. */
export class Configuration {
  readonly values: ConfigurationValues = {};
  readonly problems: readonly ConfigurationProblem[];
  readonly directory: string;

  constructor(
    readonly path: string,
    readonly text: string,
    /** A configuration in the same folder that this one outranks. */
    readonly shadowed?: string,
  ) {
    this.directory = dirname(path);
    const { documents, problems, refusal } = parseYaml(text);
    const [root, extra] = documents.filter((document) => !isNull(document));
    const result = v.safeParse(ConfigurationFile, root ? valuesOf(root) : {});
    if (refusal) this.problems = [{ range: { start: 0, end: 0 }, message: `This file cannot be read: ${refusal}.` }];
    else if (problems.length > 0) this.problems = problems;
    else if (extra) this.problems = [{ range: headOf(extra), message: "The configuration is one YAML document." }];
    else
      this.problems =
        (root && result.issues?.map((issue) => locateIssue(root, issue, CONFIGURATION_FILE, validKeys))) ?? [];
    if (result.success && this.problems.length === 0) this.values = result.output;
  }

  /** Absolute paths, and URLs as written. */
  get crds(): string[] {
    return (this.values.crds ?? []).map((location) => (isUrl(location) ? location : resolve(this.directory, location)));
  }

  get catalogs(): string[] {
    return (this.values.catalogs ?? []).map((location) => resolveCatalog(this.directory, location));
  }

  get baseline(): string | undefined {
    return this.values.baseline && resolve(this.directory, this.values.baseline);
  }

  excludes(path: string): boolean {
    return this.matches(this.values.exclude ?? [], path);
  }

  /** The values with the overrides for this file applied. */
  valuesFor(path: string): ConfigurationValues {
    let { values } = this;
    for (const { files, rules = {}, ...rest } of this.values.overrides ?? []) {
      if (!this.matches(files, path)) continue;
      // An override that names a family outranks what was said earlier of that family's rules.
      const earlier = Object.entries(values.rules ?? {}).filter(([name]) => !(name.replace(/\/.*/, "") in rules));
      values = { ...values, ...rest, rules: { ...Object.fromEntries(earlier), ...rules } };
    }
    return values;
  }

  /** A glob that names a folder matches all that is in it. */
  matches(globs: readonly string[], path: string): boolean {
    const patterns = globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, "")}/**`]);
    return patterns.length > 0 && picomatch.isMatch(shownPath(path, this.directory), patterns, { dot: true });
  }
}

/** YAML 1.1 reads the severity `off` as false, and a key with nothing under it as null. */
function valuesOf(root: Node): unknown {
  return JSON.parse(JSON.stringify(toPlain(root) ?? {}), (_, value) =>
    value === false ? "off" : (value ?? undefined),
  );
}

/** Finds the configuration nearest above a folder, so that the editor and the CLI agree wherever they start. */
export class Configurations {
  private readonly byDirectory = new Map<string, Configuration | undefined>();

  constructor(private readonly read: (path: string) => string | undefined) {}

  nearest(start: string): Configuration | undefined {
    for (const directory of ancestors(start)) {
      if (!this.byDirectory.has(directory)) {
        const [first, second] = CONFIGURATION_FILES.flatMap((name) => {
          const path = join(directory, name);
          const text = this.read(path);
          return text === undefined ? [] : { path, text };
        });
        this.byDirectory.set(directory, first && new Configuration(first.path, first.text, second?.path));
      }
      const configuration = this.byDirectory.get(directory);
      if (configuration) return configuration;
    }
    return undefined;
  }

  clear(): void {
    this.byDirectory.clear();
  }
}
