import { isGraph } from "../../kro/diagnosis/status";
import type { SourceGraph } from "../../kro/read/graph";
import { stampedIn } from "../../kro/read/stamped";
import { descendants } from "../../kro/render/data";
import { HIDDEN, SecretValue } from "../../kro/render/secrets";
import type { Difference, Step } from "../../kube/ownership/drift";
import { type Fields, fieldOf, isFields } from "../../kube/ownership/managed-fields";
import { entriesAt, isSecret } from "../../kube/schema/envelope";
import type { Range } from "../../text/range";
import { entriesOf, nodeAt } from "../../yaml/tree";

/** A shorter value counts only as a whole string, or `1` would hide nearly everything. */
const SHORTEST_SOUGHT = 4;

const leavesOf = (value: unknown): unknown[] =>
  typeof value === "object" && value !== null && !(value instanceof SecretValue)
    ? Object.values(value).flatMap(leavesOf)
    : [value];

const textsIn = (value: unknown): string[] => leavesOf(value).filter((leaf) => typeof leaf === "string");

const isMarked = (value: unknown): boolean => leavesOf(value).some((leaf) => leaf instanceof SecretValue);

/** Keeps Secrets' values out of differences: their own, what was computed from them, and copies of them. */
export class Secrecy {
  private readonly values: readonly string[];

  /** `marked` holds further values to keep out, each as a `SecretValue`. */
  constructor(objects: readonly Fields[], marked?: unknown) {
    const inBothForms = (secret: Fields, field: string, from: BufferEncoding, to: BufferEncoding) =>
      entriesAt(secret, field).flatMap(([, value]) => [String(value), Buffer.from(String(value), from).toString(to)]);
    this.values = objects
      // A Graph may hold the templates of Secrets.
      .flatMap((object) =>
        isGraph(object) ? [...descendants(object)].map(({ value }) => value).filter(isFields) : [object],
      )
      .filter(isSecret)
      .flatMap((secret) => [
        ...inBothForms(secret, "data", "base64", "utf8"),
        ...inBothForms(secret, "stringData", "utf8", "base64"),
      ])
      .concat(leavesOf(marked).flatMap((leaf) => (leaf instanceof SecretValue ? textsIn(leaf.value) : [])))
      .map((value) => value.trim())
      .filter(Boolean);
  }

  /** `marked` is the rendered object. If either side is secret both are, since the other may be an earlier value. */
  redact(difference: Difference, marked: Fields): Difference & { readonly secret: boolean } {
    const { steps, computed } = this.follow(difference, marked);
    const [first, second] = difference.steps;
    const own = isSecret(marked) && first !== "type" && !(first === "metadata" && second === "labels");
    if (!own && !computed && !this.isIn([difference.declared, difference.live]))
      return { ...difference, secret: false };
    const hide = (value: unknown) => (value === undefined ? undefined : HIDDEN);
    return { ...difference, steps, declared: hide(difference.declared), live: hide(difference.live), secret: true };
  }

  /** A text of the cluster's, which may quote a value as it is or as JSON does. */
  conceal(text: string): string {
    return this.values
      .toSorted((a, b) => b.length - a.length)
      .flatMap((value) => {
        const json = JSON.stringify(value);
        return value.length < SHORTEST_SOUGHT ? json : [value, json.slice(1, -1)];
      })
      .reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  }

  /** The RGD's file with stars over the values that it spells out, so that its lines can be quoted. */
  masked(source: SourceGraph): string {
    const nodesOf = (graph: SourceGraph): SourceGraph["resources"] => [
      ...graph.resources,
      ...stampedIn(graph).flatMap(nodesOf),
    ];
    const stars = (text: string) => text.replace(/\S/g, "*");
    const literals = nodesOf(source)
      .filter(({ gvk }) => gvk?.group === "" && gvk.kind === "Secret")
      .flatMap(({ body, bodyFields }) =>
        ["data", "stringData"]
          .flatMap((field) => entriesOf(nodeAt(body, field)))
          .filter(({ value }) => !bodyFields.some(({ scalar, whole }) => whole && scalar === value)),
      );
    const starred = (text: string, { start, end }: Range) =>
      text.slice(0, start) + stars(text.slice(start, end)) + text.slice(end);
    return this.values
      .filter(({ length }) => length >= SHORTEST_SOUGHT)
      .reduce(
        (text, value) => text.replaceAll(value, stars),
        literals.reduce((text, { value }) => starred(text, value), source.file.text),
      );
  }

  private isIn(value: unknown): boolean {
    return leavesOf(value).some(
      (leaf) =>
        typeof leaf === "string" &&
        this.values.some((secret) => (secret.length < SHORTEST_SOUGHT ? leaf === secret : leaf.includes(secret))),
    );
  }

  /** The steps that may be shown: a key can be computed too, and so can a whole map or list. */
  private follow({ steps, path }: Difference, marked: Fields): { steps: Step[]; computed: boolean } {
    const shown: Step[] = [];
    let computed = false;
    let value: unknown = marked;
    for (const [index, step] of steps.entries()) {
      if (value instanceof SecretValue) break;
      const at = path[index];
      const secretKey =
        typeof step !== "string" && (hasMarkedKey(value, step) || (at === undefined && this.isIn(step)));
      shown.push(secretKey ? { member: HIDDEN } : step);
      computed ||= secretKey;
      value = at === undefined ? undefined : Array.isArray(value) ? value[Number(at)] : fieldOf(value, String(at));
    }
    return { steps: shown, computed: computed || isMarked(value) };
  }
}

function hasMarkedKey(list: unknown, step: Exclude<Step, string>): boolean {
  const keysOf = (item: unknown) =>
    "keys" in step && isFields(item) && !(item instanceof SecretValue)
      ? Object.keys(step.keys).map((name) => item[name])
      : item;
  return Array.isArray(list) && isMarked(list.map(keysOf));
}
