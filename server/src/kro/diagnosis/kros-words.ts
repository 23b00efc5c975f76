import type { Range } from "../../text/range";
import type { GraphNode } from "../read/node";
import { descendants, exactValue, metadataOf } from "../render/data";
import { Halt } from "../render/halt";
import { revealed } from "../render/secrets";
import { type Complaint, isRefusal, unquoted, withoutValues } from "./complaints";
import type { Cause, Evidence } from "./model";
import { type Culprit, membersOf } from "./objects";
import { placeInBody, placeOfIterators, placeOfResource, placeOfTitle } from "./places";
import { quoted } from "./status";

/** A complaint that has no cause of its own here. It is quoted, on the nearest line that it points to. */
export function inKrosWords(evidence: Evidence, complaint: Complaint, culprit: Culprit | undefined): Cause {
  const { graph, conceal } = evidence;
  const { text } = complaint;
  const resource = resourceMeant(evidence, complaint, culprit);
  const mayQuoteSecret = isRefusal(text) && graph.source.resources.some(({ gvk }) => gvk?.kind === "Secret");
  const said = quoted(conceal(mayQuoteSecret ? withoutValues(text) : text));
  return {
    kind: isRefusal(text) ? "refused-object" : "stalled",
    resource,
    range: resource
      ? placeIn(evidence, resource, text)
      : OF_THE_INSTANCE.test(text)
        ? placeOfTitle(graph)
        : placeOfResource(graph, undefined),
    message: [`kro reports: ${said}`, ...ADVICE.flatMap(([form, advice]) => (form.test(text) ? advice : []))].join(" "),
  };
}

const OF_THE_INSTANCE = /inventory|graph revision|finalizer|failed to patch instance/;
const UNSERVED = /no matches for kind|could not find the requested resource/;

const ADVICE: readonly [RegExp, string][] = [
  [
    /^cluster mutated/,
    "It has just changed an object. If this lasts, something undoes the change each time, or an expression gives a new value each time.",
  ],
  [UNSERVED, "The cluster no longer serves that kind at that version."],
  [/inventory: /, "The ApplySet label or annotations of the instance were changed. Put them back."],
  [/graph revision/, "`kro-analyzer inspect rgd/NAME` may tell why."],
];

/** Some errors name no resource, but our own rendering shows which one it must be. */
function resourceMeant(
  evidence: Evidence,
  { text, id, object }: Complaint,
  culprit: Culprit | undefined,
): GraphNode | undefined {
  const { graph, run } = evidence;
  if (id !== undefined || object || UNSERVED.test(text)) return culprit?.resource;
  const failing = (resources: readonly GraphNode[]) =>
    resources.find((each) => {
      const outcome = run.outcomes.get(each);
      return outcome instanceof Halt && outcome.state === "failed";
    });
  const resources = [...run.outcomes.keys()];
  if (text.startsWith("collection size")) {
    const collections = resources.filter(({ iterators }) => iterators.length > 0);
    const largest = collections.toSorted((a, b) => membersOf(evidence, b).length - membersOf(evidence, a).length);
    // kro may have been given a lower limit than ours.
    return failing(collections) ?? largest[0];
  }
  if (/^name is required/.test(text)) return failing(resources);
  const [, key, value] = /^invalid (?:resource )?(name|namespace) ("(?:[^"\\]|\\.)*")/.exec(text) ?? [];
  if (!key || !value) return undefined;
  return graph.source.resources.find((each) =>
    membersOf(evidence, each).some(({ applied = {} }) => revealed(metadataOf(applied)[key]) === unquoted(value)),
  );
}

function placeIn({ graph }: Evidence, resource: GraphNode, text: string): Range {
  if (text.startsWith("collection size")) return placeOfIterators(resource);
  if (/identity collision|conflicts with|name is required|invalid resource name/.test(text))
    return placeInBody(resource, "metadata", "name");
  if (/metadata\.namespace|invalid namespace/.test(text)) return placeInBody(resource, "metadata", "namespace");
  if (/selector for/.test(text)) {
    const [, label] = /values\[\d+\]\[([^\]]*)\]/.exec(text) ?? [];
    const selector = ["metadata", "selector"];
    const written = [...descendants(metadataOf(Object(exactValue(resource.body))).selector, selector)];
    return placeInBody(resource, ...(written.find(({ path }) => path.at(-1) === label)?.path ?? selector));
  }
  return UNSERVED.test(text) ? placeInBody(resource, "kind") : placeOfResource(graph, resource);
}
