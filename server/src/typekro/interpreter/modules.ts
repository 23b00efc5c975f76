import ts from "typescript";
import { typeKroExport } from "../lowering/library/typekro";
import { builtInExport } from "../lowering/placeholders/built-ins";
import type { Frame, Machine } from "../values/frame";
import { newScope, scopeWith, variableValue } from "../values/scope";
import { descendants, keyText } from "../values/syntax";
import type { ObjectValue, Value } from "../values/types";
import { fieldOf, objectOf, UNKNOWN } from "../values/values";
import { evaluate } from "./expressions";
import type { Host } from "./host";
import { executeAll } from "./statements";

interface Module {
  /** That of its top level. */
  readonly frame: Frame;
  readonly exports: Map<string, () => Value>;
  /** The specifiers of its `export *`. */
  readonly stars: string[];
  /** CommonJS's `module`, for a file that has no `export` of ES modules. */
  readonly commonJs: ObjectValue | undefined;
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
    const exports = objectOf([], []);
    const isCommonJs =
      !ts.isExternalModule(file) || file.statements.some((each) => ts.isExportAssignment(each) && each.isExportEquals);
    const commonJs = isCommonJs ? objectOf([["exports", { value: exports, node: file }]], [], true) : undefined;
    const scope = newScope(commonJs && scopeWith(undefined, { module: commonJs, exports }));
    const frame = { ...start, machine: this.machine, loading: path, scope };
    const module: Module = { frame, exports: new Map(), stars: [], commonJs };
    this.loaded.set(path, module);
    for (const statement of file.statements) {
      if (ts.isImportDeclaration(statement)) this.declareImports(statement, frame);
      else if (ts.isImportEqualsDeclaration(statement)) this.declareRequired(statement, frame);
      else this.declareExports(statement, module);
    }
    executeAll(file.statements, frame);
    const whole = file.statements.find((each) => path.endsWith(".json") || ts.isExportAssignment(each));
    if (whole && (ts.isExportAssignment(whole) || ts.isExpressionStatement(whole)))
      commonJs?.entries.set("exports", { value: this.machine.values.get(whole.expression) ?? UNKNOWN, node: whole });
    return module;
  }

  exportOf(path: string, name: string): Value | undefined {
    const key = `${name} ${path}`;
    const module = this.load(path);
    if (!module || this.resolving.has(key)) return undefined;
    const whole = fieldOf(module.commonJs, "exports");
    if (whole && whole.kind !== "module") return fieldOf(whole, name) ?? (name === "default" ? whole : undefined);
    this.resolving.add(key);
    const declared = whole ? () => this.exportOf(whole.path, name) ?? UNKNOWN : module.exports.get(name);
    const found = declared ? [declared()] : module.stars.flatMap((star) => this.imported(star, path, name) ?? []);
    this.resolving.delete(key);
    // A library answers to any name, so the workspace's own modules come first.
    return found.find(({ kind }) => kind !== "api") ?? found[0];
  }

  required(specifier: string, from: string): Value {
    const module = this.imported(specifier, from) ?? UNKNOWN;
    return (module.kind === "module" && fieldOf(this.load(module.path)?.commonJs, "exports")) || module;
  }

  private declareRequired({ name, moduleReference }: ts.ImportEqualsDeclaration, { scope, loading }: Frame): void {
    const specifier = ts.isExternalModuleReference(moduleReference) ? keyText(moduleReference.expression) : undefined;
    scope.variables.set(name.text, {
      value: () => (specifier ? this.required(specifier, loading) : UNKNOWN),
      createdUnder: [],
    });
  }

  /** Without a name, the module itself. */
  private imported(specifier: string, from: string, name?: string): Value | undefined {
    if (specifier === "arktype") return { kind: "api", owner: "arktype", name: name ?? "" };
    const resolved = this.host.resolve(specifier, from);
    if (!resolved) return builtInExport(specifier, name);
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
    if (has(ts.SyntaxKind.DefaultKeyword)) {
      exports.set("default", () => frame.machine.values.get(node) ?? evaluate(node, frame));
    } else for (const name of declaredNames(node)) exports.set(name, local(name));
  }
}

const specifierOf = ({ moduleSpecifier }: ts.ImportDeclaration | ts.ExportDeclaration): string | undefined =>
  moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;

function declaredNames(node: ts.Statement): string[] {
  if (
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isModuleDeclaration(node)
  )
    return node.name ? [node.name.text] : [];
  const patterns = ts.isVariableStatement(node) ? node.declarationList.declarations.map(({ name }) => name) : [];
  return patterns.flatMap(descendants).flatMap((each) => (ts.isIdentifier(each) ? each.text : []));
}
