import { closest } from "fastest-levenshtein";
import type { Files } from "../host/host";
import { isSourceFile } from "../host/paths";
import { readManifests } from "../kro/read/file";
import type { Rgd } from "../kro/read/rgd";
import { textAt } from "../yaml/tree";

/** The RGDs of a repository as they were at one commit. */
export class History {
  private readonly parsed = new Map<string, readonly Rgd[]>();
  /** The files whose RGDs may have gone elsewhere. */
  private readonly changed: readonly string[];
  private readonly current = new Map<string, string>();

  /** `texts` are by absolute path. */
  constructor(
    readonly ref: string,
    private readonly texts: ReadonlyMap<string, string>,
    files: Files,
  ) {
    for (const path of texts.keys()) this.current.set(path, files.readIfPresent(path) ?? "");
    this.changed = [...texts.keys()].filter((path) => this.current.get(path) !== texts.get(path));
  }

  /** What an RGD was: in its own file, by kind or else by name, or in the file that it has moved from. */
  earlier(rgd: Rgd, path: string): Rgd | undefined {
    const sameKind = ({ gvk }: Rgd) => gvk?.group === rgd.gvk?.group && gvk?.kind === rgd.gvk?.kind;
    const sameName = (other: Rgd) => nameOf(other) === nameOf(rgd);
    const here = this.rgdsIn(path);
    const own = here.find((each) => sameKind(each) && sameName(each)) ?? here.find(sameKind) ?? here.find(sameName);
    if (own || !rgd.gvk) return own;
    const { kind } = rgd.gvk;
    // Text that is in no file, such as standard input, may stand for any of them.
    const piped = !isSourceFile(path);
    const sources = (piped ? [...this.texts.keys()] : this.changed).filter(
      (other) =>
        this.texts.get(other)?.includes(kind) &&
        this.rgdsIn(other).some(sameKind) &&
        (piped || !readManifests(this.current.get(other) ?? "").rgds.some(sameKind)),
    );
    return sources.length > 0 ? this.rgdsIn(closest(path, sources)).find(sameKind) : undefined;
  }

  private rgdsIn(path: string): readonly Rgd[] {
    const rgds = this.parsed.get(path) ?? readManifests(this.texts.get(path) ?? "").rgds;
    this.parsed.set(path, rgds);
    return rgds;
  }
}

const nameOf = ({ node }: Rgd) => textAt(node, "metadata", "name")?.value;
