import { Pending } from "../../cel/evaluation/pending";
import { inputsOf } from "../../kro/model/input-reads";
import { definerOf } from "../../kro/model/instance-kind";
import { withDependencies } from "../../kro/model/topology";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { isStandalone } from "../../kro/model/typed-standalone";
import type { GraphNode } from "../../kro/read/node";
import type { Data } from "../../kro/render/data";
import { asData, exactScalar, exactValue, metadataOf } from "../../kro/render/data";
import type { RenderFault } from "../../kro/render/faults";
import { instanceFaults, renderFaults } from "../../kro/render/faults";
import { ownInstance, refusals } from "../../kro/render/instance";
import { withUnknowns } from "../../kro/render/refusals";
import { withSamples } from "../../kro/render/starter";
import { trialsOf, trialText } from "../../kro/render/trials";
import { schemaAt } from "../../kube/schema/schema";
import type { Related } from "../../text/finding";
import { memo, memoized } from "../../text/memo";
import type { Range } from "../../text/range";
import { contains } from "../../text/range";
import { code } from "../../text/words";
import type { Entry, Node, Path, Scalar } from "../../yaml/tree";
import { entriesOf, headOf, nearestNode, nodeAt, visit } from "../../yaml/tree";
import { isPlaceholder } from "../instance/shared/values";
import type { Report, Subjects } from "../rule";

type Instance = Subjects["instance"];

/** Nothing for an instance that is refused itself, or that is a test's assertion and so need not be whole. */
export function renderable({ node, definition }: Instance): { rgd: TypedRgd; data: Data } | undefined {
  const { rgd } = definerOf(definition) ?? {};
  if (!rgd || node.entries.has("status") || rgd.source.file.problems.length > 0 || isDamaged(node)) return undefined;
  const data = asData(exactValue(node, pendingOrExact));
  return refusals(rgd, asData(withUnknowns(data))).length > 0 ? undefined : { rgd, data };
}

const faultsOf = memo((instance: Instance): RenderFault[] => {
  const { rgd, data } = renderable(instance) ?? {};
  return rgd && data ? instanceFaults(rgd, data) : [];
});

export function isDamaged(root: Node): boolean {
  let damaged = false;
  visit(root, (node) => {
    damaged ||= node.kind === "unreadable" || (node.kind === "map" && node.damaged);
  });
  return damaged;
}

/** `` `db` ``, or `` `volume` of `db` `` in a nested RGD. */
export const resourceText = ({ ids }: RenderFault): string => ids.map(code).reverse().join(" of ");

const nestedPlaces = ({ nested }: RenderFault): Related[] =>
  nested.map((place) => ({ ...place, message: "In the nested RGD, it is here." }));

/** One report for each place in an instance that faults of this kind lead back to. */
export function onInstance(
  instance: Instance,
  kind: RenderFault["kind"],
  describe: (faults: readonly [RenderFault, ...RenderFault[]], node: Node) => Pick<Report, "message" | "fixes">,
): Report[] {
  const definer = definerOf(instance.definition);
  if (!definer) return [];
  const { rgd, path } = definer;
  const beside = rgd.source.node.source === instance.node.source;
  const byNode = new Map<Node, [RenderFault, ...RenderFault[]]>();
  for (const fault of faultsOf(instance)) {
    // The template has a finding of its own, which is enough within one file.
    if (fault.kind !== kind || (beside && fault.inTemplate && kind !== "unchecked" && fault.nested.length === 0))
      continue;
    const found = nearestNode(instance.node, fault.input ?? ["kind"]);
    const node = found === instance.node ? (nodeAt(found, "kind") ?? found) : found;
    const earlier = byNode.get(node);
    if (!earlier) byNode.set(node, [fault]);
    else if (!earlier.some(({ reason, range }) => reason === fault.reason && range.start === fault.range.start))
      earlier.push(fault);
  }
  return [...byNode].map(([node, faults]) => ({
    range: headOf(node),
    related: faults.slice(0, MOST_RELATED).flatMap((fault) => [
      {
        ...rgd.source.placeOf(fault.range, path),
        message:
          kind === "unset"
            ? `${resourceText(fault)} needs ${fault.reason}.`
            : `${resourceText(fault)}: ${fault.reason}`,
      },
      ...nestedPlaces(fault),
    ]),
    ...qualified(describe(faults, node), faults),
  }));
}

const MOST_RELATED = 20;

const qualified = (said: Pick<Report, "message" | "fixes">, faults: readonly RenderFault[]) =>
  faults.every(({ withoutMatches }) => withoutMatches)
    ? { ...said, message: `${said.message} That holds at least while the RGD's selectors match nothing.` }
    : said;

/** A report on the RGD for each fault of this kind that a trial instance hits. */
export function onTrials(
  rgd: TypedRgd,
  keep: (fault: RenderFault) => boolean,
  describe: (fault: RenderFault) => string,
): Report[] {
  return trialsOf(rgd)
    .filter(({ fault }) => keep(fault))
    .map((trial) => {
      const { fault, instance } = trial;
      const which = `an instance ${trialText(trial)}`;
      const declared = [
        ...new Set(
          [...trial.choices.map(({ path }) => path), ...inputsNear(rgd, fault)].flatMap(
            (path) => declarationAt(rgd, path) ?? [],
          ),
        ),
      ];
      return {
        range: fault.range,
        unlessExplainedIn: [fault.range, ...keyAt(fault), ...fault.fields.map(({ scalar }) => scalar)],
        message: `For ${which}, ${describe(fault)}`,
        related: [
          ...declared.map(({ key, name }) => ({ range: key, message: `${code(name)} is declared here.` })),
          ...nestedPlaces(fault),
        ],
        offers: [
          { kind: "test-case", name: which.replaceAll("`", ""), instance: () => withSamples(rgd.whole, instance()) },
        ],
      };
    });
}

/** A Graph needs no instance, so what it renders is known but for what it reads from the cluster. */
const ownFaults = memoized((graph: TypedGraph): RenderFault[] => {
  if (!isStandalone(graph) || graph.source.stamped || isDamaged(graph.source.node)) return [];
  const instance = ownInstance(graph, pendingOrExact);
  const namespace = metadataOf(instance).namespace ?? new Pending(["namespace"], undefined, true);
  return renderFaults(graph, { ...instance, metadata: { namespace } });
});

/** A report on a Graph for each fault of this kind, unless another finding on the way to it is the cause. */
export function onGraph(
  graph: TypedGraph,
  kind: RenderFault["kind"],
  describe: (fault: RenderFault) => string,
): Report[] {
  const outermost = (node: GraphNode): GraphNode => (node.parent ? outermost(node.parent) : node);
  return ownFaults(graph)
    .filter((fault) => fault.kind === kind)
    .map((fault) => ({
      range: fault.range,
      unlessExplainedIn: [...withDependencies(graph, [outermost(fault.resource)])].map(({ node }) => node),
      message: `When this Graph runs, ${describe(fault)}`,
      related: nestedPlaces(fault),
    }));
}

const inputsNear = (rgd: TypedRgd, { resource, range }: RenderFault): Path[] =>
  inputsOf(
    rgd,
    resource.fields.filter(({ scalar }) => contains(scalar, range)),
  );

function declarationAt({ simpleSchema }: TypedRgd, [root, ...path]: Path): Entry | undefined {
  const schema = root === "spec" ? schemaAt(simpleSchema.spec, path) : undefined;
  return schema && simpleSchema.declarations.get(schema)?.entry;
}

/** A fault of a key is marked on its value, and another rule may have marked the key. */
function keyAt({ resource, range }: RenderFault): Range[] {
  const keys: Range[] = [];
  visit(resource.node, (node) => {
    if (!contains(node, range)) return false;
    for (const { key, value } of entriesOf(node)) if (value.start === range.start) keys.push(key);
    return true;
  });
  return keys;
}

/** A scalar of an instance. What another tool fills in is pending. */
export const pendingOrExact = (scalar: Scalar): unknown =>
  isPlaceholder(scalar) ? new Pending([String(scalar.value)], undefined, true) : exactScalar(scalar);
