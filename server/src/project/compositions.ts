import { basename } from "node:path";
import type { Environment } from "../cel/environment";
import type { Host } from "../host/host";
import { isScript } from "../host/paths";
import { environmentOf } from "../kro/library";
import type { Rgd } from "../kro/read/rgd";
import type { Kro } from "../kro/releases";
import { analyzeCompositions, type Source } from "../rules/engine/analyze-composition";
import { doubtingCatalogs } from "../rules/engine/catalogued";
import type { Inputs } from "../rules/rule";
import type { Interpreter } from "../typekro/interpret";
import type { Interpretation } from "../typekro/lowering/output/model";
import type { FileAnalysis } from "./analysis";
import { type Dependencies, kindTopic, type Topic } from "./dependencies";
import type { Documents } from "./documents";
import type { FolderIndex } from "./folder-index";
import { ImportIndex } from "./import-index";
import type { PendingLoads } from "./pending-loads";
import { affectsResolution, ScriptResolver } from "./script-resolver";

const usersTopic = (path: string): Topic => `users ${path}`;

/** Checks scripts: a composition on its own, and a helper through the compositions that reach it. */
export class Compositions {
  private readonly read = (path: string) => this.documents.text(path);
  private readonly resolver: ScriptResolver;
  private readonly imports: ImportIndex;
  private readonly results = new Map<string, { environment: Environment; interpretation: Interpretation }>();
  private readonly existing = new Set<string>();
  private interpreter: Interpreter | undefined;
  private loading: Promise<void> | undefined;

  constructor(
    private readonly host: Host,
    private readonly documents: Documents,
    private readonly loads: PendingLoads,
    private readonly dependencies: Dependencies,
  ) {
    this.resolver = new ScriptResolver(host.files, this.read, (path) => documents.isOpen(path));
    this.imports = new ImportIndex(host.clock, this.read, this.resolver);
  }

  changed(path: string): void {
    const exists = isScript(path) && this.host.files.typeOf(path) === "file";
    // An edit changes only what reads the file. A file that comes or goes may change where any import leads.
    if (exists && this.existing.has(path)) {
      for (const user of this.results.keys()) if (this.imports.reach(user).files.has(path)) this.results.delete(user);
    } else if (isScript(path) || affectsResolution(path) || this.imports.knows(path)) {
      if (basename(path) === "package.json") this.resolver.packages.add(path);
      this.resolver.clear();
      this.results.clear();
      this.dependencies.changes.topics.add("imports");
    } else return;
    if (exists) this.existing.add(path);
    else this.existing.delete(path);
    this.imports.update(isScript(path) ? path : undefined);
  }

  /** An edit may have brought these scripts within a composition's reach. */
  topicsOf(path: string): Topic[] {
    return this.imports.usersOf(path).flatMap((user) => [...this.imports.reach(user).files].map(usersTopic));
  }

  /** Nothing for a script that no composition reaches, or while what it takes is still being loaded. */
  analyze(path: string, folder: FolderIndex, inputs: () => Inputs): FileAnalysis | undefined {
    if (!this.imports.isReady(folder)) this.loads.add(folder.root, () => this.imports.scan(folder));
    const users = this.imports.usersOf(path);
    this.dependencies.note("imports");
    this.dependencies.note(usersTopic(path));
    for (const user of users) for (const file of this.imports.reach(user).files) this.dependencies.note(`file ${file}`);
    const text = users.length > 0 ? this.read(path) : undefined;
    if (text === undefined) return undefined;
    const interpreter = this.loaded();
    if (!interpreter) return undefined;
    const given = inputs();
    const sources = users.map(
      (user): Source => ({
        path: user,
        installed: this.resolver.installedVersion(user),
        ...this.interpret(interpreter, user, given.kro),
      }),
    );
    if (sources.every(({ compositions, cutShort }) => compositions.length === 0 && !cutShort)) return undefined;
    const comments = interpreter.comments(path, text);
    return {
      path,
      text,
      kro: given.kro,
      comments,
      ...doubtingCatalogs(given, (inputs) =>
        analyzeCompositions({ path, text, comments }, sources, inputs, this.documents.cleanParts(path)),
      ),
    };
  }

  /** The scripts of a folder that may define a kind of this name. It starts the scan for them. */
  definersOf(kind: string, folder: FolderIndex): string[] {
    if (!folder.ready || folder.scripts.size === 0) return [];
    if (this.imports.isReady(folder)) return this.imports.definersOf(kind).filter((path) => folder.scripts.has(path));
    this.loads.add(folder.root, () => this.imports.scan(folder));
    return [];
  }

  /** The scripts of a folder that may define a composition, each with all that it imports. */
  async composersIn(folder: FolderIndex): Promise<Map<string, ReadonlySet<string>>> {
    await this.imports.scan(folder);
    const paths = this.imports.composers().filter((path) => folder.scripts.has(path));
    return new Map(paths.map((path) => [path, this.imports.reach(path).files]));
  }

  /** The kinds that a script may take part in defining. */
  kindsNamedIn(path: string): Topic[] {
    const users = this.imports.usersOf(path);
    return users.length > 0
      ? [...new Set([path, ...users])].flatMap((each) => this.imports.wordsIn(each)).map(kindTopic)
      : [];
  }

  /** The RGDs of a script's own compositions. None while what it takes is still being loaded. */
  rgdsIn(path: string, kro: Kro): readonly Rgd[] {
    const { files, typekro } = this.imports.reach(path);
    this.dependencies.note("imports");
    for (const file of files) this.dependencies.note(`file ${file}`);
    const interpreter = typekro ? this.loaded() : undefined;
    return (interpreter && this.interpret(interpreter, path, kro).emitted?.file.rgds) ?? [];
  }

  private interpret(interpreter: Interpreter, path: string, { release }: Kro): Interpretation {
    const environment = environmentOf(release.libraries);
    const known = this.results.get(path);
    if (known?.environment === environment) return known.interpretation;
    const interpretation = interpreter.interpret(path, environment);
    this.results.set(path, { environment, interpretation });
    return interpretation;
  }

  private loaded(): Interpreter | undefined {
    if (!this.interpreter) this.loads.add(this, () => this.load());
    return this.interpreter;
  }

  private load(): Promise<void> {
    this.loading ??= import("../typekro/interpret").then(({ Interpreter }) => {
      const resolve = (specifier: string, from: string) => this.resolver.resolve(specifier, from);
      this.interpreter = new Interpreter({ resolve, text: this.read });
    });
    return this.loading;
  }
}
