import { type Gvk, gvkOf } from "../../kube/gvk";
import { code } from "../../text/words";
import { asData, type Data, isData, mapValues, metadataOf, objectName } from "./data";
import { halt } from "./halt";
import { isSecret, withStringData } from "./predicted";

/** Whether an API server gave the object. Any other was written by hand, and may leave things out. */
export const isFromCluster = (object: object): boolean => metadataOf(object).resourceVersion !== undefined;

const kindKey = ({ group, kind }: Gvk): string => `${group} ${kind}`;

/** The objects that stand for the cluster. */
export class Observed {
  private readonly byKind = new Map<string, Data[]>();
  private readonly unread = new Set<Data>();

  constructor(
    objects: readonly object[],
    /** Of the objects that name none. */
    private readonly namespace: unknown,
  ) {
    for (const object of objects.map(asData)) {
      const key = kindKey(gvkOf(String(object.apiVersion), String(object.kind)));
      const sameKind = this.byKind.get(key) ?? [];
      this.byKind.set(key, sameKind);
      sameKind.push(object);
      if (!isFromCluster(object)) this.unread.add(object);
    }
  }

  /** The object with this one's name. One written by hand gets what it leaves out from `base`. */
  find(gvk: Gvk, base: Data): Data | undefined {
    const { name, namespace } = metadataOf(base);
    const found = this.within(gvk, namespace).findLast((object) => metadataOf(object).name === name);
    return found && this.read(found, base);
  }

  /** In the API server's order. With no namespace, all are searched. */
  select(gvk: Gvk, namespace: unknown, namespaced: boolean, selector: unknown): Data[] {
    const matches = matcher(asData(selector));
    const candidates = this.within(gvk, namespace);
    for (const candidate of candidates) this.unread.delete(candidate);
    return candidates
      .filter((object) => matches(new Map(Object.entries(asData(metadataOf(object).labels)))))
      .map((object) =>
        this.read(object, { metadata: namespaced && this.namespace ? { namespace: this.namespace } : {} }),
      )
      .sort((a, b) => (objectName(a) < objectName(b) ? -1 : 1));
  }

  /** Those written by hand that nothing asked for, which is often a misspelt name. */
  get unused(): string[] {
    return [...this.unread].map(objectName);
  }

  private within(gvk: Gvk, namespace: unknown): Data[] {
    return (this.byKind.get(kindKey(gvk)) ?? []).filter((object) => {
      // A cluster gives an object with no namespace only if its kind has none.
      const own = metadataOf(object).namespace ?? (isFromCluster(object) ? namespace : this.namespace);
      return !namespace || own === namespace;
    });
  }

  private read(object: Data, base: Data): Data {
    this.unread.delete(object);
    return isFromCluster(object) ? object : overlay(base, isSecret(object) ? withStringData(object) : object);
  }
}

function overlay(base: Data, top: Data): Data {
  const merged = mapValues(top, (value, key) => {
    const under = base[key];
    return isData(value) && isData(under) ? overlay(under, value) : value;
  });
  return { ...base, ...merged };
}

type Labels = ReadonlyMap<string, unknown>;

function matcher({ matchLabels, matchExpressions }: Data): (labels: Labels) => boolean {
  const equalities = Object.entries(asData(matchLabels)).map(([key, value]) => ({
    key,
    operator: "In",
    values: [value],
  }));
  const tests = [...equalities, ...(Array.isArray(matchExpressions) ? matchExpressions.map(asData) : [])].map(test);
  return (labels) => tests.every((passes) => passes(labels));
}

function test({ key, operator, values }: Data): (labels: Labels) => boolean {
  const listed: unknown[] = Array.isArray(values) ? values : [];
  const name = String(key);
  if ((operator === "In" || operator === "NotIn") && listed.length > 0) {
    return (labels) => listed.includes(labels.get(name)) === (operator === "In");
  }
  if ((operator === "Exists" || operator === "DoesNotExist") && listed.length === 0) {
    return (labels) => labels.has(name) === (operator === "Exists");
  }
  return halt(
    "failed",
    `Its selector is invalid for ${code(name)}: \`In\` and \`NotIn\` take values, \`Exists\` and \`DoesNotExist\` none.`,
  );
}
