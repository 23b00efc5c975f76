import ts from "typescript";
import { typeKroExport } from "../lowering/library/typekro";
import type { Frame, Machine } from "../values/frame";
import { newScope, variableValue } from "../values/scope";
import { descendants } from "../values/syntax";
import type { Value } from "../values/types";
import { UNKNOWN } from "../values/values";
import { evaluate } from "./expressions";
import type { Host } from "./host";
import { executeAll } from "./statements";

interface Module {
  /** That of its top level. */
  readonly frame: Frame;
  readonly exports: Map<string, () => Value>;
  /** The specifiers of its `export *`. */
  readonly stars: string[];
}

/** The modules that one file reaches. */
export class Modules {
  private readonly loaded = new Map<string, Module>();
  private readonly resolving = new Set<string>();

  constructor(
    private readonly machine: Machine,
    private readonly host: Host,
    private readonly parse: (path: string) => ts.SourceFile | undefined,
  ) {}

  /** Interprets a module's top level, once. What it imports is loaded when it is first used. */
  load(path: string): Module | undefined {
    const known = this.loaded.get(path);
    const file = known ? undefined : this.parse(path);
    if (!file) return known;
    const start = { run: undefined, inComposition: false, conditions: [], stack: [], returns: [] };
    const frame = { ...start, machine: this.machine, loading: path, scope: newScope() };
    const module: Module = { frame, exports: new Map(), stars: [] };
    this.loaded.set(path, module);
    for (const statement of file.statements) {
      if (ts.isImportDeclaration(statement)) this.declareImports(statement, frame);
      else this.declareExports(statement, module);
    }
    executeAll(file.statements, frame);
    return module;
  }

  exportOf(path: string, name: string): Value | undefined {
    const key = `${name} ${path}`;
    const module = this.load(path);
    if (!module || this.resolving.has(key)) return undefined;
    this.resolving.add(key);
    const declared = module.exports.get(name);
    const found = declared ? [declared()] : module.stars.flatMap((star) => this.imported(star, path, name) ?? []);
    this.resolving.delete(key);
    // A library answers to any name, so the workspace's own modules come first.
    return found.find(({ kind }) => kind !== "api") ?? found[0];
  }

  /** Without a name, the module itself. */
  private imported(specifier: string, from: string, name?: string): Value | undefined {
    if (specifier === "arktype") return { kind: "api", owner: "arktype", name: name ?? "" };
    const resolved = this.host.resolve(specifier, from);
    if (!resolved) return undefined;
    if ("library" in resolved) return typeKroExport(resolved.library, name);
    return name ? this.exportOf(resolved.path, name) : { kind: "module", path: resolved.path };
  }

  private declareImports(node: ts.ImportDeclaration, { scope, loading }: Frame): void {
    const { name, namedBindings } = node.importClause ?? {};
    const declare = (local: ts.Identifier, exported?: string) =>
      scope.variables.set(local.text, {
        value: () => this.imported(specifierOf(node) ?? "", loading, exported) ?? UNKNOWN,
        createdUnder: [],
      });
    if (name) declare(name, "default");
    if (namedBindings && ts.isNamespaceImport(namedBindings)) declare(namedBindings.name);
    else for (const each of namedBindings?.elements ?? []) declare(each.name, (each.propertyName ?? each.name).text);
  }

  private declareExports(node: ts.Statement, { exports, stars, frame }: Module): void {
    const local = (name: string) => () => variableValue(frame.scope, name) ?? UNKNOWN;
    if (ts.isExportAssignment(node)) exports.set("default", () => frame.machine.values.get(node.expression) ?? UNKNOWN);
    if (ts.isExportDeclaration(node)) {
      const [specifier, clause] = [specifierOf(node), node.exportClause];
      const foreign = (name?: string) => () => this.imported(specifier ?? "", frame.loading, name) ?? UNKNOWN;
      if (!clause) stars.push(specifier ?? "");
      else if (ts.isNamespaceExport(clause)) exports.set(clause.name.text, foreign());
      else {
        for (const { name, propertyName = name } of clause.elements) {
          exports.set(name.text, (specifier ? foreign : local)(propertyName.text));
        }
      }
    }
    const has = (kind: ts.SyntaxKind) =>
      ts.canHaveModifiers(node) && ts.getModifiers(node)?.some((each) => each.kind === kind);
    if (!has(ts.SyntaxKind.ExportKeyword)) return;
    if (ts.isFunctionDeclaration(node) && has(ts.SyntaxKind.DefaultKeyword)) {
      exports.set("default", () => evaluate(node, frame));
    } else for (const name of declaredNames(node)) exports.set(name, local(name));
  }
}

const specifierOf = ({ moduleSpecifier }: ts.ImportDeclaration | ts.ExportDeclaration): string | undefined =>
  moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;

function declaredNames(node: ts.Statement): string[] {
  if (ts.isFunctionDeclaration(node) || ts.isEnumDeclaration(node)) return node.name ? [node.name.text] : [];
  const patterns = ts.isVariableStatement(node) ? node.declarationList.declarations.map(({ name }) => name) : [];
  return patterns.flatMap(descendants).flatMap((each) => (ts.isIdentifier(each) ? each.text : []));
}
