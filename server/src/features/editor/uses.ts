import { basename } from "node:path";
import { isScript } from "../../host/paths";
import { type Doubt, indirectUses } from "../../ide/indirect-uses";
import { type Declared, isSame, type Names, namesOf, objectKeys } from "../../ide/occurrences";
import type { IdeFile } from "../../ide/subject";
import { definerOf, instanceKind } from "../../kro/model/instance-kind";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { ManifestFile } from "../../kro/read/file";
import type { FileAnalysis } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { contains, emptyAt, type Range } from "../../text/range";
import { code } from "../../text/words";
import type { YamlFile } from "../../yaml/parse";
import { textAt } from "../../yaml/tree";
import { analyze } from "../check/file";
import { isInstanceOf } from "../render/scenario";
import { isCaseFile } from "../test/format";
import { type CaseNames, caseNames, type Typed } from "./case-names";

export const isIdeFile = (analysis: FileAnalysis | undefined): analysis is FileAnalysis & IdeFile =>
  analysis?.manifests !== undefined;

/** `file` is the analysis at that path, if it has one. */
export const namesIn = (workspace: Workspace, path: string, file: IdeFile | undefined): Names | undefined =>
  isCaseFile(path) ? caseNames(workspace, path) : file && namesOf(file);

export interface Uses {
  /** The file that declares the name. */
  readonly home: IdeFile;
  readonly files: readonly Names[];
  readonly doubts: readonly Doubt[];
}

/** Every use of a name in the workspace. Nothing if the file that declares it is not checked. */
export async function findUses(workspace: Workspace, declared: Declared): Promise<Uses | undefined> {
  const isLocal = !["field", "status", "resource"].includes(declared.kind);
  const index = workspace.folderOf(declared.path);
  if (!isLocal) await index.scan();
  const home = analyze(workspace, declared.path).result;
  if (!isIdeFile(home)) return undefined;
  const rgd = home.manifests.rgds.findLast(({ source }) => source.node.start <= declared.range.start);
  if (isLocal || !(rgd || declared.kind === "resource")) return { home, files: [namesOf(home)], doubts: [] };
  const search = new Search(workspace, declared, rgd);
  // The cases come first, because they say whose instance a file holds, and may name one that git ignores.
  for (const path of [...index.files].filter(isCaseFile)) {
    await workspace.host.clock.nextTurn();
    search.inCases(path);
  }
  if (declared.kind === "resource") return { home, files: [namesOf(home), ...search.files], doubts: search.doubts };
  for (const path of new Set([declared.path, ...index.files, ...search.inputs])) {
    if (isCaseFile(path)) continue;
    await workspace.host.clock.nextTurn();
    search.inFile(path);
  }
  const doubts = new Map(search.doubts.map((doubt) => [`${doubt.path} ${doubt.range.start}`, doubt]));
  return { home, files: search.files, doubts: [...doubts.values()] };
}

export function wordIn(text: string, word: string): Range | undefined {
  const start = text.search(new RegExp(String.raw`(?<!\w)${word.replace(/\W/g, "\\$&")}(?!\w)`));
  return start < 0 ? undefined : { start, end: start + word.length };
}

const whyBroken = ({ refusal, problems }: YamlFile): string | undefined =>
  refusal ?? (problems.length > 0 ? "it has a syntax error" : undefined);

class Search {
  readonly files: Names[] = [];
  readonly doubts: Doubt[] = [];
  /** The files that cases read. */
  readonly inputs = new Set<string>();
  /** Those that a case gives to this very RGD as its instance. */
  private readonly ownInstances = new Set<string>();
  private readonly kind: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly declared: Declared,
    /** Absent for the id of a Graph's node. */
    private readonly rgd: TypedRgd | undefined,
  ) {
    this.kind = rgd?.source.gvk?.kind ?? "";
  }

  inCases(path: string): void {
    const { workspace, declared } = this;
    const text = workspace.documents.text(path) ?? "";
    const mention = wordIn(text, declared.name);
    const namesFile = text.includes(basename(declared.path));
    if (!namesFile && !(declared.kind !== "resource" && (mention || text.includes("observed")))) return;
    const cases = caseNames(workspace, path);
    this.noteInputs(cases);
    const broken = whyBroken(cases.yaml);
    if (!mention) return;
    if (!broken) this.files.push(this.withObjects(cases, cases.objects));
    else if (cases.rgd === declared.path || (!cases.rgd && namesFile) || this.namesKind(text))
      this.doubts.push({ path, range: mention, reason: broken });
    if (broken || declared.kind === "resource" || !cases.kinds.includes(this.kind)) return;
    for (const range of cases.untyped) {
      if (wordIn(text.slice(range.start, range.end), declared.name))
        this.doubts.push({ path, range, reason: "an assertion may mean this field" });
    }
  }

  private noteInputs({ rgd, inputs }: CaseNames): void {
    for (const { path, role } of inputs) {
      this.inputs.add(path);
      if (role === "instance" && rgd === this.declared.path) this.ownInstances.add(path);
    }
  }

  private namesKind(text: string): boolean {
    return this.declared.kind !== "resource" && this.kind !== "" && wordIn(text, this.kind) !== undefined;
  }

  inFile(path: string): void {
    const { workspace, declared, rgd } = this;
    const text = workspace.documents.text(path) ?? "";
    const isHome = path === declared.path;
    if (!rgd || (!isHome && !this.namesKind(text))) return;
    const mention = wordIn(text, declared.name);
    const doubt = (reason: string, range = mention) => void (range && this.doubts.push({ path, range, reason }));
    if (isScript(path)) {
      if (text.includes("typekro")) doubt("it is a composition");
      return;
    }
    const file = workspace.documents.manifests(path, text);
    const unread = isHome ? undefined : this.whyUnread(path, file);
    if (unread) {
      // A template may take the whole `spec` from its values, without spelling any field.
      doubt(unread, mention ?? this.templatedKind(file));
      return;
    }

    const analysis = analyze(workspace, path).result;
    const rgds = analysis?.manifests?.rgds ?? [];
    const names = isIdeFile(analysis) ? namesOf(analysis) : { path, yaml: file.yaml, occurrences: [] };
    const typed = new Map(analysis?.manifests?.instances.map(({ node, definition }) => [node, definition]));
    const own = this.ownInstances.has(path) ? instanceKind(rgd, declared.path) : undefined;
    const objects = file.others.map((node) => ({ node, definition: typed.get(node) ?? own }));
    this.files.push(this.withObjects(names, objects));
    for (const each of rgds) {
      this.doubts.push(...indirectUses(each, path, declared));
      const { node, gvk, resources } = each.source;
      const within = wordIn(text.slice(node.start, node.end), declared.name);
      const range = within && { start: node.start + within.start, end: node.start + within.end };
      if (!range || (isHome && contains(node, emptyAt(declared.range.start)))) continue;
      if (gvk?.kind === this.kind && gvk.group === rgd.source.gvk?.group)
        doubt(`it defines ${code(this.kind)} too`, range);
      const children = resources.filter(({ body }) => body && isInstanceOf(rgd, body));
      for (const definition of children.map(each.definitionOf)) {
        if (definerOf(definition)?.path !== declared.path) doubt(this.whyForeign(definition), range);
      }
    }
    if (file.others.some((node) => textAt(node, "spec", "names", "kind")?.value === this.kind))
      doubt(`it is a CRD of ${code(this.kind)}`);
  }

  private whyUnread(path: string, { yaml, fragments, partial = [] }: ManifestFile): string | undefined {
    const [reason] = [...fragments, ...partial].map((each) => each.reason);
    // A template has no tree, even where no kind can be made out in it.
    const isTemplate = reason === "helm-template" || (yaml.documents.length === 0 && yaml.text.includes("{{"));
    if (isTemplate) return "it is a Helm template";
    if (reason === "patch") return "it is a Kustomize patch";
    if (this.workspace.configuration(path)?.excludes(path)) return "the configuration excludes it";
    return whyBroken(yaml) ?? (reason && "it holds a graph that is not checked");
  }

  private templatedKind({ partial = [], yaml }: ManifestFile): Range | undefined {
    const isOurs = partial.some(({ gvk, reason }) => reason === "helm-template" && gvk.kind === this.kind);
    return isOurs && this.declared.kind === "field" ? wordIn(yaml.text, this.kind) : undefined;
  }

  private whyForeign(definition: Typed["definition"]): string {
    const path = definition && "path" in definition.origin ? definition.origin.path : undefined;
    return `${code(this.kind)} is defined more than once${path ? `, and here it is that of ${basename(path)}` : ""}`;
  }

  /** An object of the kind is this RGD's only if its definition says so. Any other that has the field is a doubt. */
  private withObjects(names: Names, objects: readonly Typed[]): Names {
    const { declared, rgd } = this;
    if (!rgd) return names;
    const occurrences = [...names.occurrences];
    const isOfKind = ({ node }: Typed) =>
      textAt(node, "apiVersion") ? isInstanceOf(rgd, node) : textAt(node, "kind")?.value === this.kind;
    for (const { node, definition } of objects.filter(isOfKind)) {
      const keys = objectKeys(node, instanceKind(rgd, declared.path)).filter((key) => isSame(key.declared, declared));
      if (definerOf(definition)?.path === declared.path) occurrences.push(...keys);
      else
        this.doubts.push(
          ...keys.map(({ range }) => ({ path: names.path, range, reason: this.whyForeign(definition) })),
        );
    }
    return { path: names.path, yaml: names.yaml, occurrences };
  }
}
