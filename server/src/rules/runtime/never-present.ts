import { type Expr, ungroup, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { canGive, walkGuarded } from "../../kro/model/guards";
import { resourceNamed } from "../../kro/model/presence/empty";
import { chainOf, isPresenceTest, keyOf, macrosIn } from "../../kro/model/presence/paths";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { Written } from "../../kro/model/written";
import type { Expression } from "../../kro/read/node";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { harmIn } from "../shared/lack";

interface AbsentField {
  readonly kind: string;
  /** `*` stands for an index. */
  readonly path: string;
  /** The types of Service that do have it. */
  readonly unlessType?: readonly string[];
  readonly why: string;
}

const ABSENT: readonly AbsentField[] = [
  { kind: "Secret", path: "stringData", why: "The API server moves `stringData` into `data`, in base64" },
  {
    kind: "Service",
    path: "status.loadBalancer.ingress",
    unlessType: ["LoadBalancer"],
    why: "Only a Service of the type `LoadBalancer` is given an outside address",
  },
  {
    kind: "Service",
    path: "spec.ports.*.nodePort",
    unlessType: ["NodePort", "LoadBalancer"],
    why: "Only a Service of the type `NodePort` or `LoadBalancer` is given a node port",
  },
];

export const neverPresent: Rule = {
  id: "runtime/never-present",
  severity: "warning",
  summary: "An expression waits for a field that its object never has.",
  check: {
    *resource(graph) {
      for (const expression of soundExpressions(graph)) {
        if (!/stringData|loadBalancer|nodePort/.test(expression.text)) continue;
        const { field } = expression;
        const isWait = field.position === "readyWhen";
        const [read] = isWait ? awaitedIn(graph, expression) : bareReadsIn(graph, expression);
        if (!read) continue;
        const harm = isWait ? `${code(field.resource?.id ?? "")} never becomes ready` : harmIn(field);
        yield {
          range: expression.rangeOf(read.token),
          message: `${read.why}. This field is never there, so ${harm}.`,
        };
      }
    },
  },
};

function absentRead(graph: TypedGraph, expression: Expression, node: Expr) {
  if (node.kind !== "select") return [];
  const { root, steps } = chainOf(node);
  const resource = resourceNamed(graph, expression, root);
  if (resource?.gvk?.group !== "" || resource.collection) return [];
  const path = steps.map((step) => (typeof keyOf(step) === "string" ? keyOf(step) : "*")).join(".");
  const type = new Written(graph, resource, resource.body).at("spec", "type");
  const known = resource.role === "template" && (type.absent ? "ClusterIP" : type.text);
  return ABSENT.filter((each) => each.kind === resource.gvk?.kind && each.path === path)
    .filter(({ unlessType }) => !unlessType || (typeof known === "string" && !unlessType.includes(known)))
    .map(({ why }) => ({ token: node.field, why }));
}

/** A read that is guarded in any way may be meant to find nothing. */
function bareReadsIn(graph: TypedGraph, expression: Expression) {
  const reads: ReturnType<typeof absentRead> = [];
  walkGuarded(expression.parsed.root, macrosIn(graph, expression), (node, guard, parent) => {
    if (node.kind === "select" && guard?.outcome === undefined && !isPresenceTest(graph, expression, node, parent))
      reads.push(...absentRead(graph, expression, node));
  });
  return reads;
}

/** The reads of a condition that cannot hold without them. */
function awaitedIn(graph: TypedGraph, expression: Expression) {
  const readsIn = (part: Expr) => {
    const reads: ReturnType<typeof absentRead> = [];
    walk(part, (node) => void reads.push(...absentRead(graph, expression, node)));
    return reads;
  };
  const { root } = expression.parsed;
  const can = (plain: Expr, outcome: boolean) =>
    !outcome || ungroup(plain).kind === "conditional" || readsIn(plain).length === 0;
  return canGive(root, true, can) ? [] : readsIn(root);
}
