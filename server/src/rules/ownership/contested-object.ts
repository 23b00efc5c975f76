import { definerOf } from "../../kro/model/instance-kind";
import type { ManifestFile } from "../../kro/read/file";
import { wellFormedGvk } from "../../kro/read/node";
import { Rgd } from "../../kro/read/rgd";
import type { StandaloneGraph } from "../../kro/read/standalone";
import { holdsPending, metadataOf, objectName } from "../../kro/render/data";
import { Halt } from "../../kro/render/halt";
import { storedInstance } from "../../kro/render/instance";
import { Run } from "../../kro/render/run";
import type { Catalog } from "../../kube/schema/catalog";
import { memo } from "../../text/memo";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import type { Mapping } from "../../yaml/tree";
import { headOf, textAt } from "../../yaml/tree";
import type { Rule, Subjects } from "../rule";
import { renderable } from "../shared/render-faults";

/** An object that an instance, every instance of an RGD or a Graph, renders. */
interface Claim {
  readonly identity: string;
  readonly object: string;
  /** Two copies of one owner are alternatives, and not rivals. */
  readonly owner: string;
  readonly range: Range;
}

export const contestedObject: Rule = {
  id: "ownership/contested-object",
  severity: "warning",
  summary: "Two instances, RGDs or Graphs render the same object.",
  check: {
    *file(file, { catalog, neighbours }) {
      const ofInstances = ({ others }: ManifestFile) => others.flatMap((node) => instanceClaims(node, catalog));
      const ofRgds = ({ sources }: ManifestFile) => sources.flatMap(writtenClaims);
      for (const claimsOf of [ofRgds, ofInstances]) {
        const own = claimsOf(file);
        if (own.length === 0) continue;
        const elsewhere = neighbours().flatMap(({ path, file }) => claimsOf(file).map((claim) => ({ ...claim, path })));
        const byIdentity = new Map<string, (Claim & { path?: string })[]>();
        for (const claim of [...own, ...elsewhere]) {
          const earlier = byIdentity.get(claim.identity) ?? [];
          if (earlier.length < 2 && earlier[0]?.owner !== claim.owner)
            byIdentity.set(claim.identity, [...earlier, claim]);
        }
        for (const { identity, object, owner, range } of own) {
          const rival = byIdentity.get(identity)?.find((other) => other.owner !== owner);
          if (!rival) continue;
          yield {
            range,
            message: `${owner} and ${rival.owner} both render ${object}. If both are applied, they fight over it, and deleting either deletes it.`,
            related: [{ path: rival.path, range: rival.range, message: "The other is here." }],
          };
        }
      }
    },
  },
};

const writtenClaims = memo((source: Rgd | StandaloneGraph): Claim[] => {
  const home = source instanceof Rgd ? undefined : source.namespace;
  const owner = source instanceof Rgd ? source.gvk?.kind : `Graph ${source.fullName}`;
  return source.resources.flatMap(({ body, role, includeWhen, gvk }) => {
    const name = textAt(body, "metadata", "name");
    const namespace = textAt(body, "metadata", "namespace")?.value ?? home;
    if (
      !owner ||
      !gvk ||
      !name ||
      role !== "template" ||
      includeWhen.length > 0 ||
      /\$\{|\{\{/.test(name.value + namespace)
    )
      return [];
    const object = code(`${gvk.kind} ${namespace ? `${namespace}/` : ""}${name.value}`);
    const identity = `${gvk.group} ${object} ${namespace ? "" : source.namespaced}`;
    return { identity, object, owner: code(owner), range: headOf(name) };
  });
});

/** A neighbour is rendered again only when it or its RGD has changed. */
const known = new WeakMap<Mapping, { readonly source: Rgd; readonly claims: Claim[] }>();

function instanceClaims(node: Mapping, catalog: Catalog): Claim[] {
  const gvk = wellFormedGvk(node);
  const definition = gvk && catalog.instanceKind(gvk);
  const source = definerOf(definition)?.rgd.source;
  if (!definition || !source) return [];
  if (known.get(node)?.source !== source) known.set(node, { source, claims: rendered({ node, definition }) });
  return known.get(node)?.claims ?? [];
}

function rendered(instance: Subjects["instance"]): Claim[] {
  const { rgd, data } = renderable(instance) ?? {};
  const name = textAt(instance.node, "metadata", "name");
  if (!rgd || !data || !name || holdsPending(data.metadata)) return [];
  const stored = storedInstance(rgd, data);
  const run = new Run(rgd, stored, { partial: true });
  return [...run.outcomes].flatMap(([resource, outcome]) =>
    (outcome instanceof Halt || run.undecided.has(resource) ? [] : outcome.members).flatMap(({ applied }) => {
      const { name: own, namespace } = metadataOf(applied ?? {});
      if (!applied || holdsPending([own, namespace])) return [];
      const object = code(objectName(applied));
      return {
        identity: `${resource.gvk?.group} ${object}`,
        object,
        owner: code(objectName(stored)),
        range: headOf(name),
      };
    }),
  );
}
