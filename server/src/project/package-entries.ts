/** What a `package.json` says of where imports lead. */
export interface PackageFile {
  readonly name?: unknown;
  readonly exports?: unknown;
  readonly imports?: unknown;
  readonly source?: unknown;
  readonly module?: unknown;
  readonly main?: unknown;
  readonly types?: unknown;
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Under any condition. */
const leaves = (target: unknown): string[] =>
  isRecord(target) ? Object.values(target).flatMap(leaves) : typeof target === "string" ? [target] : [];

/** Looks a specifier up in a map whose keys may hold a `*`, as `paths`, `exports` and `imports` are. */
export function mapped(map: unknown, specifier: string): string[] {
  // The pattern with the longest prefix wins.
  const patterns = Object.entries(isRecord(map) ? map : {}).sort(
    ([a], [b]) => `${b}*`.indexOf("*") - `${a}*`.indexOf("*"),
  );
  return patterns.flatMap(([pattern, targets]) => {
    const [prefix = "", suffix] = pattern.split("*");
    const matches =
      suffix === undefined ? specifier === prefix : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    const star = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
    return matches ? leaves(targets).map((target) => target.replace("*", () => star)) : [];
  });
}

/** The paths inside a package that `subpath`, such as `.`, `./naming` or `#naming`, may mean. Sources come first. */
export function entriesOf({ exports, imports, source, module, main, types }: PackageFile, subpath: string): string[] {
  const bySubpath = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const listed = mapped(subpath.startsWith("#") ? imports : bySubpath ? exports : { ".": exports }, subpath);
  const usual = subpath === "." ? [...leaves([source, module, main, types]), "index"] : [subpath];
  const targets = [...listed, ...usual].map((target) => target.replace(/\.d\.([cm]?)ts$/, ".$1js"));
  const built = /^(\.\/)?((dist|lib|build|out)\/((esm|cjs|types|src)\/)?)?(?!src\/)/;
  return targets.flatMap((target) => [target.replace(built, "src/"), target]);
}
