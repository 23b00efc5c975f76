import * as v from "valibot";
import { pathOf } from "../kube/discovery/documents";
import type { ServedKind, Unknown } from "../kube/discovery/served";
import { apiVersionOf } from "../kube/gvk";
import type { Api, Question } from "./api";
import { foreignReply, unknown } from "./failures";

const PAGE_SIZE = 500;
const MAX_PAGES = 40;

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly [field: string]: unknown };
  readonly [field: string]: unknown;
}

export interface ListFilter {
  /** Every namespace when absent. */
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

export type Unserved = { readonly state: "unserved" };
export type GetResult =
  { readonly state: "found"; readonly object: KubeObject } | { readonly state: "missing" } | Unserved | Unknown;
export type ListResult = { readonly state: "found"; readonly objects: readonly KubeObject[] } | Unserved | Unknown;

type Resource = Omit<ServedKind, "verbs">;

const Item = v.looseObject({ metadata: v.looseObject({ name: v.string() }) });
const Page = v.object({ metadata: v.object({ continue: v.optional(v.string()) }), items: v.nullable(v.array(Item)) });

/** The server allows no other name, and in a path any other would address something else. */
const isPathSegment = (name: string): boolean => !/^\.{0,2}$|[/%]|\p{Surrogate}/u.test(name);

function collectionPath(kind: Resource, namespace: string | undefined): string | undefined {
  if (!kind.namespaced || namespace === undefined) return `${pathOf(kind)}/${kind.plural}`;
  return isPathSegment(namespace)
    ? `${pathOf(kind)}/namespaces/${encodeURIComponent(namespace)}/${kind.plural}`
    : undefined;
}

/** The items of a built-in list come without their type. */
const typed = (kind: Resource, item: v.InferOutput<typeof Item>): KubeObject => ({
  apiVersion: apiVersionOf(kind),
  kind: kind.kind,
  ...item,
});

export async function getObject(api: Api, kind: Resource, namespace: string, name: string): Promise<GetResult> {
  const collection = collectionPath(kind, namespace);
  if (!collection || !isPathSegment(name)) return { state: "missing" };
  const path = `${collection}/${encodeURIComponent(name)}`;
  const answer = await api.get(path);
  if (!answer.problem)
    return v.is(Item, answer.json) ? { state: "found", object: typed(kind, answer.json) } : foreignReply(path);
  if (!answer.absent) return answer.problem;
  return answer.absent === "object" ? { state: "missing" } : { state: "unserved" };
}

export async function listObjects(
  api: Api,
  kind: Resource,
  { namespace, labelSelector, fieldSelector }: ListFilter,
  question: Question = {},
): Promise<ListResult> {
  const objects: KubeObject[] = [];
  const path = collectionPath(kind, namespace || undefined);
  if (!path) return { state: "found", objects };
  let next: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const answer = await api.get(path, {
      ...question,
      query: { labelSelector, fieldSelector, limit: `${PAGE_SIZE}`, continue: next },
    });
    if (answer.problem) return answer.absent === "type" ? { state: "unserved" } : answer.problem;
    if (!v.is(Page, answer.json)) return foreignReply(path);
    for (const item of answer.json.items ?? []) objects.push(typed(kind, item));
    next = answer.json.metadata.continue;
    if (!next) return { state: "found", objects };
  }
  return unknown("other", `${path} has more than ${PAGE_SIZE * MAX_PAGES} objects, which is too many to read.`);
}
