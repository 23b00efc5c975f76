import ts from "typescript";
import { evaluate } from "./expressions";
import { type Frame, type Machine, type Module, Scope } from "./frame";
import { executeAll } from "./statements";
import { descendants } from "./syntax";
import { UNKNOWN, type Value } from "./values";

export const moduleFrame = (machine: Machine, loading: string, scope: Scope): Frame => ({
  machine,
  loading,
  scope,
  run: undefined,
  own: false,
  guards: [],
  stack: [],
  returns: [],
});

/** Interprets a module's top level, once. What it imports is loaded when it is first used. */
export function loadModule(machine: Machine, path: string): Module | undefined {
  const known = machine.modules.get(path);
  const file = known ? undefined : machine.parse(path);
  if (!file) return known;
  const module: Module = { scope: new Scope(), exports: new Map(), stars: [] };
  const frame = moduleFrame(machine, path, module.scope);
  machine.modules.set(path, module);
  for (const statement of file.statements) {
    if (ts.isImportDeclaration(statement)) declareImports(statement, frame);
    else declareExports(statement, module, frame);
  }
  executeAll(file.statements, frame);
  return module;
}

export function variableValue(scope: Scope, name: string): Value | undefined {
  const variable = scope.find(name);
  if (typeof variable?.value !== "function") return variable?.value;
  const load = variable.value;
  // Modules may import a name from each other in a ring.
  variable.value = UNKNOWN;
  variable.value = load();
  return variable.value;
}

const specifierOf = ({ moduleSpecifier }: ts.ImportDeclaration | ts.ExportDeclaration): string | undefined =>
  moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;

function declareImports(node: ts.ImportDeclaration, { machine, scope, loading }: Frame): void {
  const { name, namedBindings } = node.importClause ?? {};
  const declare = (local: ts.Identifier, exported?: string) =>
    scope.variables.set(local.text, {
      value: () => imported(machine, specifierOf(node) ?? "", loading, exported) ?? UNKNOWN,
      born: [],
    });
  if (name) declare(name, "default");
  if (namedBindings && ts.isNamespaceImport(namedBindings)) declare(namedBindings.name);
  else for (const each of namedBindings?.elements ?? []) declare(each.name, (each.propertyName ?? each.name).text);
}

function declareExports(node: ts.Statement, { exports, stars, scope }: Module, frame: Frame): void {
  const local = (name: string) => () => variableValue(scope, name) ?? UNKNOWN;
  if (ts.isExportAssignment(node)) exports.set("default", () => frame.machine.values.get(node.expression) ?? UNKNOWN);
  if (ts.isExportDeclaration(node)) {
    const [specifier, clause] = [specifierOf(node), node.exportClause];
    const foreign = (name?: string) => () => imported(frame.machine, specifier ?? "", frame.loading, name) ?? UNKNOWN;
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

function declaredNames(node: ts.Statement): string[] {
  if (ts.isFunctionDeclaration(node) || ts.isEnumDeclaration(node)) return node.name ? [node.name.text] : [];
  const patterns = ts.isVariableStatement(node) ? node.declarationList.declarations.map(({ name }) => name) : [];
  return patterns.flatMap(descendants).flatMap((each) => (ts.isIdentifier(each) ? each.text : []));
}

/** Without a name, the module itself. */
function imported(machine: Machine, specifier: string, from: string, name?: string): Value | undefined {
  if (specifier === "arktype") return { kind: "api", owner: "arktype", name: name ?? "" };
  const resolved = machine.host.resolve(specifier, from);
  if (!resolved) return undefined;
  if ("path" in resolved)
    return name ? exportOf(machine, resolved.path, name) : { kind: "module", path: resolved.path };
  const prefix = resolved.library === "typekro/simple" && name !== "simple" ? ["simple"] : [];
  return { kind: "api", owner: "typekro", name: [...prefix, ...(name ? [name] : [])].join(".") };
}

const resolving = new Set<string>();

export function exportOf(machine: Machine, path: string, name: string): Value | undefined {
  const key = `${name} ${path}`;
  const module = loadModule(machine, path);
  if (!module || resolving.has(key)) return undefined;
  resolving.add(key);
  try {
    const own = module.exports.get(name);
    if (own) return own();
    // A library answers to any name, so the workspace's own modules come first.
    const found = module.stars.flatMap((specifier) => imported(machine, specifier, path, name) ?? []);
    return found.find(({ kind }) => kind !== "api") ?? found[0];
  } finally {
    resolving.delete(key);
  }
}
