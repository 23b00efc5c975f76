import ts from "typescript";
import type { Environment } from "../cel/environment";
import type { CommentSyntax } from "../text/suppression";
import { code } from "../text/words";
import { emit } from "./emit/rgd";
import { callValue } from "./interpreter/calls";
import { construct, constructParent, defineClass } from "./interpreter/classes";
import { scriptComments } from "./interpreter/comments";
import { evaluate } from "./interpreter/expressions";
import { callClosure } from "./interpreter/functions";
import type { Host } from "./interpreter/host";
import { Modules } from "./interpreter/modules";
import { isStackOverflow, MOST_NESTING, parseScript } from "./interpreter/parse";
import { render } from "./lowering/library/runs";
import { ENTRY_POINTS } from "./lowering/library/typekro";
import { describeComposition } from "./lowering/output/composition";
import type { Interpretation } from "./lowering/output/model";
import { type Machine, MOST_STEPS } from "./values/frame";
import { calleeText, descendants, isFunction, syntaxOf } from "./values/syntax";
import { UNKNOWN } from "./values/values";

const LONGEST_FILE = 1024 * 1024;
const MOST_COMPOSITIONS = 200;

/** Finds the compositions that a file defines, and what TypeKro will make of them. It runs none of the code. */
export class Interpreter {
  private readonly parsed = new Map<string, { text: string; file: ts.SourceFile | undefined }>();

  constructor(private readonly host: Host) {}

  interpret(path: string, environment: Environment): Interpretation {
    const machine: Machine = {
      evaluator: {
        evaluate,
        defineClass,
        construct,
        constructParent,
        call: callValue,
        callClosure,
        exportOf: (file, name) => modules.exportOf(file, name),
        moduleAt: (specifier, from) => modules.required(specifier, from),
      },
      defined: [],
      values: new Map(),
      closures: new Map(),
      steps: 0,
      nesting: 0,
      cutShort: false,
    };
    const scripts = new Map<string, ts.SourceFile>();
    const modules: Modules = new Modules(machine, this.host, (name) => {
      const file = this.load(name, machine);
      if (file) scripts.set(name, file);
      return file;
    });
    try {
      return { ...this.follow(path, modules, machine, environment, scripts), refusal: machine.refusal };
    } catch (error) {
      // Flat code can still build a value, or a chain of imports, of any depth.
      if (!isStackOverflow(error)) throw error;
      return { compositions: [], cutShort: true };
    }
  }

  private follow(
    path: string,
    modules: Modules,
    machine: Machine,
    environment: Environment,
    scripts: ReadonlyMap<string, ts.SourceFile>,
  ): Interpretation {
    const frame = modules.load(path)?.frame;
    const file = this.parsed.get(path)?.file;
    if (!frame || !file) return { compositions: [], cutShort: machine.cutShort };
    // A function that makes a composition is tried with unknown options, unless this file calls it.
    for (const { call, node } of enclosingFunctions(file)) {
      if (machine.defined.some(({ composition }) => composition.node === call)) continue;
      const args = node.parameters.map((parameter) => ({ value: UNKNOWN, node: parameter }));
      callClosure(
        { kind: "function", node, scope: machine.closures.get(node) ?? frame.scope, self: UNKNOWN },
        args,
        frame,
      );
    }
    const own = machine.defined.filter(({ loading }) => loading === path).slice(0, MOST_COMPOSITIONS);
    const rendered = own.map(({ composition }) => {
      // Each gets a share of the work, so that one cannot use up that of the others.
      machine.steps = MOST_STEPS - Math.floor(MOST_STEPS / Math.ceil(own.length / 4));
      const result = render(composition, frame);
      const values = new Map(
        syntaxOf(composition.buildStatus ?? composition.build).map((node) => [node, machine.values.get(node)]),
      );
      return { ...result, values, described: describeComposition(composition, result, environment) };
    });
    const compositions = rendered.map(({ described }) => described);
    const emitted = emit(
      rendered.filter(({ described }) => !described.directOnly),
      environment,
      scripts,
    );
    return { compositions, emitted, cutShort: machine.cutShort || machine.defined.length > MOST_COMPOSITIONS };
  }

  comments(path: string, text: string): CommentSyntax {
    return scriptComments(() => this.parse(path, text));
  }

  private load(path: string, machine: Machine): ts.SourceFile | undefined {
    const text = this.host.text(path);
    if (text === undefined) return undefined;
    const file = text.length > LONGEST_FILE ? undefined : this.parse(path, text);
    if (!file) {
      const reason =
        text.length > LONGEST_FILE
          ? "it is larger than 1 MiB"
          : `it is nested more than ${MOST_NESTING} levels deep, counting each link of a chain of operators or calls`;
      machine.cutShort = true;
      machine.refusal ??= `${code(path.replace(/^.*[\\/]/, ""))} was not checked: ${reason}.`;
    }
    return file;
  }

  private parse(path: string, text: string): ts.SourceFile | undefined {
    const known = this.parsed.get(path);
    const file = known?.text === text ? known.file : parseScript(path, text);
    this.parsed.set(path, { text, file });
    return file;
  }
}

/** The functions around each call of an entry point, outermost first. */
function enclosingFunctions(file: ts.SourceFile): { call: ts.CallExpression; node: ts.FunctionLikeDeclaration }[] {
  const nodes = descendants(file);
  const renamed = nodes
    .filter(ts.isImportSpecifier)
    .filter(({ propertyName }) => ENTRY_POINTS.includes(propertyName?.text ?? ""));
  const names = [...ENTRY_POINTS, ...renamed.map(({ name }) => name.text)];
  const around = (node: ts.Node): ts.FunctionLikeDeclaration[] => {
    const holder = ts.findAncestor(node.parent, isFunction);
    return holder ? [...around(holder), holder] : [];
  };
  return nodes
    .filter(ts.isCallExpression)
    .filter((call) => names.includes(calleeText(call)))
    .flatMap((call) => around(call).map((node) => ({ call, node })));
}
