import * as v from "valibot";
import { type ClusterView, UNKNOWN_REASONS } from "../kube/discovery/served";
import { apiVersionOf } from "../kube/gvk";
import { type Definitions, isDefinitions, OpenApi } from "../kube/schema/openapi";
import { type Knowledge, viewOfKnowledge } from "./cache";
import { type Connection, OFFLINE } from "./connection";
import { parseJson } from "./failures";

const FORMAT = "kro-analyzer-snapshot";
const VERSION = 1;

const Header = v.object({ format: v.literal(FORMAT), version: v.number() });

// Stored snapshots must open in every later release: add only optional fields, or else a new version beside this one.
const Version1 = v.object({
  version: v.literal(1),
  context: v.string(),
  kro: v.optional(v.object({ version: v.string(), gates: v.optional(v.array(v.string())) })),
  guards: v.optional(v.array(v.object({ name: v.string(), kinds: v.array(v.string()), stripsSelectors: v.boolean() }))),
  kinds: v.array(
    v.object({
      group: v.string(),
      version: v.string(),
      kind: v.string(),
      plural: v.string(),
      namespaced: v.boolean(),
      verbs: v.array(v.string()),
    }),
  ),
  unanswered: v.record(
    v.string(),
    v.object({
      state: v.literal("unknown"),
      reason: v.picklist(UNKNOWN_REASONS),
      detail: v.string(),
    }),
  ),
  schemas: v.record(v.string(), v.custom<Definitions>(isDefinitions)),
});

function knowledgeOf(connection: Connection): Knowledge {
  const knowledge = connection.knowledge();
  if (knowledge) return knowledge;
  const { context, problem = OFFLINE } = connection.status();
  throw new Error(`Cannot ask ${context === undefined ? "a cluster" : `the context "${context}"`}. ${problem.detail}`);
}

/** `unanswered` lists the group versions whose kinds, or some of whose schemas, the snapshot lacks. */
export async function takeSnapshot(connection: Connection): Promise<{ text: string; unanswered: string[] }> {
  await connection.refresh();
  await connection.load(knowledgeOf(connection).discovery.kinds.map(apiVersionOf));
  const { discovery, documents, kro, guards } = knowledgeOf(connection);
  const { kinds } = discovery;
  const schemas = [...new Set(kinds.map(apiVersionOf))].flatMap((apiVersion) => {
    const own = kinds.filter((kind) => apiVersionOf(kind) === apiVersion);
    const definitions = documents.get(apiVersion)?.definitionsOf(own);
    return definitions ? [[apiVersion, definitions] as const] : [];
  });
  const { context, problem } = connection.status();
  if (problem && schemas.length === 0) throw new Error(`Cannot read the schemas of "${context}". ${problem.detail}`);
  const file = {
    format: FORMAT,
    version: VERSION,
    context,
    kro,
    guards,
    ...discovery,
    schemas: Object.fromEntries(schemas),
  };
  const untyped = kinds.filter((kind) => !documents.get(apiVersionOf(kind))?.has(kind)).map(apiVersionOf);
  return {
    text: `${JSON.stringify(file, undefined, 2)}\n`,
    unanswered: [...new Set([...Object.keys(discovery.unanswered), ...untyped])].sort(),
  };
}

export function readSnapshot(text: string): ClusterView {
  const file = parseJson(text.replace(/^\uFEFF/, ""));
  if (file === undefined)
    throw new Error("The snapshot is not valid JSON. Write it with `kro-analyzer snapshot --out FILE`.");
  if (!v.is(Header, file))
    throw new Error("This is not a snapshot. Write one with `kro-analyzer snapshot --out FILE`.");
  if (file.version > VERSION) {
    throw new Error(
      `The snapshot has format version ${file.version}, but this release reads up to ${VERSION}. Upgrade kro-analyzer.`,
    );
  }
  const parsed = v.safeParse(Version1, file);
  if (!parsed.success)
    throw new Error(`The snapshot is damaged at \`${v.getDotPath(parsed.issues[0])}\`. Take it again.`);
  const { context, kro, guards, kinds, unanswered, schemas } = parsed.output;
  const documents = new Map(Object.entries(schemas).map(([apiVersion, found]) => [apiVersion, new OpenApi(found)]));
  return viewOfKnowledge(context, { discovery: { kinds, unanswered }, documents, kro, guards });
}
