import ts from "typescript";
import type { Environment } from "../cel/environment";
import type { CommentSyntax } from "../text/suppression";
import { code } from "../text/words";
import { callClosure } from "./calls";
import { scriptComments } from "./comments";
import { type Found, toFault } from "./faults";
import { type Machine, MOST_STEPS } from "./frame";
import { graphOf, headOf } from "./graph";
import type { Composition, Host, Interpretation } from "./model";
import { loadModule, moduleFrame } from "./modules";
import { isStackOverflow, MOST_NESTING, parseScript } from "./parse";
import { placementsOf } from "./placements";
import { render } from "./runs";
import { statusFaults } from "./status";
import { calleeName, descendants, isFunction } from "./syntax";
import { resourceFaults } from "./templates";
import { type CompositionValue, contents, fieldOf, stringOf, UNKNOWN, type Value } from "./values";

const LONGEST_FILE = 1024 * 1024;

/** Finds the compositions that a file defines, and what TypeKro will make of them. It runs none of the code. */
export class Interpreter {
  private readonly parsed = new Map<string, { text: string; file: ts.SourceFile | undefined }>();

  constructor(private readonly host: Host) {}

  interpret(path: string, environment: Environment): Interpretation {
    const machine: Machine = {
      host: this.host,
      parse: (file) => this.load(file, machine),
      modules: new Map(),
      defined: [],
      values: new Map(),
      closures: new Map(),
      steps: 0,
      nesting: 0,
      cutShort: false,
    };
    try {
      return { ...this.follow(path, machine, environment), refusal: machine.refusal };
    } catch (error) {
      // Flat code can still build a value, or a chain of imports, of any depth.
      if (!isStackOverflow(error)) throw error;
      return { compositions: [], cutShort: true };
    }
  }

  private follow(path: string, machine: Machine, environment: Environment): Interpretation {
    const module = loadModule(machine, path);
    const file = this.parsed.get(path)?.file;
    if (!module || !file) return { compositions: [], cutShort: machine.cutShort };
    const frame = moduleFrame(machine, path, module.scope);
    // A function that makes a composition is tried with unknown options, unless this file calls it.
    for (const maker of makersIn(file)) {
      if (machine.defined.some(({ composition }) => composition.node === maker.call)) continue;
      const closure = {
        kind: "function",
        node: maker.node,
        scope: machine.closures.get(maker.node) ?? module.scope,
      } as const;
      callClosure(
        closure,
        maker.node.parameters.map((node) => ({ value: UNKNOWN, node })),
        frame,
      );
    }
    const own = machine.defined.filter(({ loading }) => loading === path).slice(0, MOST_COMPOSITIONS);
    const compositions = own.map(({ composition }) => {
      // Each gets a share of the work, so that one cannot use up that of the others.
      machine.steps = MOST_STEPS - Math.floor(MOST_STEPS / Math.ceil(own.length / 4));
      return describe(composition, render(composition, frame), environment);
    });
    return { compositions, cutShort: machine.cutShort || machine.defined.length > MOST_COMPOSITIONS };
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

const MOST_COMPOSITIONS = 200;

/** The functions around each call of an entry point, outermost first. */
function makersIn(file: ts.SourceFile): { call: ts.CallExpression; node: ts.FunctionLikeDeclaration }[] {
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
    .filter((call) => names.includes(calleeName(call)?.text ?? ""))
    .flatMap((call) => around(call).map((node) => ({ call, node })));
}

const ENTRY_POINTS = ["kubernetesComposition", "toResourceGraph"];

function describe(
  composition: CompositionValue,
  { run, status }: ReturnType<typeof render>,
  environment: Environment,
): Composition {
  const { rendering } = run;
  const found: Found[] = [
    ...rendering.resources.flatMap((resource) => resourceFaults(resource, rendering, environment)),
    ...rendering.slips,
    ...statusFaults(status, run, environment),
  ];
  // One operation gives one fault, however many fields and resources it reaches.
  const distinct = found.filter(
    (each, index) =>
      found.findIndex(({ node, range }) => node === each.node && range?.start === each.range?.start) === index,
  );
  const option = (name: string) => fieldOf(composition.options, name);
  const flag = (value: Value | undefined) =>
    value?.kind === "plain" && typeof value.value === "boolean" ? value.value : undefined;
  const modes = option("supportedModes");
  return {
    graph: graphOf(composition, rendering, environment),
    faults: distinct.map(toFault),
    placements: rendering.resources.flatMap(placementsOf),
    nested: rendering.nested.map(({ composition: inner, argument }) => ({
      place: headOf(inner),
      constants: [...(argument.kind === "object" ? argument.entries : [])].flatMap(([key, { value }]) =>
        isConstant(value) ? key : [],
      ),
    })),
    directOnly:
      modes?.kind === "list" &&
      modes.items.length > 0 &&
      modes.items.every(({ value }) => stringOf(value) === "direct"),
    allowStructuralSpecDependence: flag(option("allowStructuralSpecDependence")) ?? false,
    allowLiteralStatus: flag(option("allowLiteralStatus")),
  };
}

const isConstant = (value: Value): boolean =>
  contents(value).every(({ kind }) => ["plain", "object", "list"].includes(kind));
