import { basename } from "node:path";
import type { Environment } from "../cel/environment";
import type { Host } from "../host/host";
import { isScript } from "../host/paths";
import { environmentOf } from "../kro/library";
import { analyzeCompositions, type Source } from "../rules/engine/analyze-composition";
import { doubtingCatalogs } from "../rules/engine/catalogued";
import type { Inputs } from "../rules/rule";
import type { Interpreter } from "../typekro/interpret";
import type { Interpretation } from "../typekro/lowering/output/model";
import type { FileAnalysis } from "./analysis";
import type { Dependencies, Topic } from "./dependencies";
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
    this.resolver = new ScriptResolver(host.files, this.read);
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
    const { interpreter } = this;
    if (!interpreter) {
      this.loads.add(this, () => this.load());
      return undefined;
    }
    const given = inputs();
    const environment = environmentOf(given.kro.release.libraries);
    const sources = users.map((user): Source => {
      const known = this.results.get(user);
      const interpretation =
        known?.environment === environment ? known.interpretation : interpreter.interpret(user, environment);
      this.results.set(user, { environment, interpretation });
      return { path: user, installed: this.resolver.installedVersion(user), ...interpretation };
    });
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

  private load(): Promise<void> {
    this.loading ??= import("../typekro/interpret").then(({ Interpreter }) => {
      const resolve = (specifier: string, from: string) => this.resolver.resolve(specifier, from);
      this.interpreter = new Interpreter({ resolve, text: this.read });
    });
    return this.loading;
  }
}
