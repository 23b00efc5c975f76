import { gvkOf } from "../../../kube/gvk";
import { code } from "../../../text/words";
import { interpolate, refsBehind, withFaults } from "../../values/derived";
import { type Call, type Frame, faultIn, mayAddResources, type PlainCall } from "../../values/frame";
import { quote } from "../../values/places";
import type { Entry, Fault, Member, ObjectValue, Resource, Value } from "../../values/types";
import {
  contents,
  fieldOf,
  holdsRef,
  isNullish,
  isRef,
  listOf,
  OPAQUE,
  objectOf,
  plain,
  stringOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { afterWrite } from "../control-flow/choices";
import { isLoop } from "../control-flow/conditions";
import { controlFlowFaults } from "../control-flow/resource-conditions";
import { type Factory, manifestPath, SOURCE_NAME, takesApart } from "../factories";
import { marked } from "../placeholders/markers";
import { entriesOf } from "../placeholders/members";
import { derivedId } from "../versions";

export function makeResource(factory: Factory, call: PlainCall): Value {
  const { node, frame } = call;
  const config = configOf(factory, call);
  const manifest = objectOf([], frame.conditions, config.identity.open);
  const unplaced = checkedRepository(factory, config, frame);
  const members = membersOf(factory, config);
  for (const [key, entry] of members) {
    const path = key === "id" ? undefined : manifestPath(factory, key);
    if (!path) unplaced.push(key === "id" ? checkedId(entry, frame) : entry);
    else place(manifest, path.split("."), converted(factory, key, entry, frame));
  }
  completeMetadata(factory, manifest, node);
  const name = config.entries.get("name");
  if (factory.labelled && name) place(manifest, ["metadata", "labels", "app"], name);
  const repository = factory.adds?.[SOURCE_NAME] && repositoryName(config);
  if (repository) place(manifest, SOURCE_NAME.split("."), repository);
  const [apiVersion, kind] =
    factory.kind?.split(" ") ?? ["apiVersion", "kind"].map((key) => stringOf(fieldOf(manifest, key)));
  const ownName = fieldOf(fieldOf(manifest, "metadata"), "name");
  const id = idOf(config, kind, ownName);
  const isPlaced = !members.some(([key, { value }]) => takesApart(factory, key) && !isNullish(value));
  const additions = factory.fields ? (isPlaced ? factory.adds : undefined) : {};
  const isPlaceholder = !!ownName && (holdsRef(ownName) || ownName.kind === "cel") && !ownName.faults;
  const role = factory.external ? "external" : kind === "Namespace" ? "hoisted" : "owned";
  const resource: Resource = {
    id,
    node,
    gvk: apiVersion && kind ? gvkOf(apiVersion, kind) : undefined,
    role,
    manifest,
    complete: !factory.fields && !config.identity.open,
    additions,
    idNode: id === stringOf(fieldOf(config, "id")) ? config.entries.get("id")?.node : undefined,
    lacksId: (!!additions || !!factory.external) && !config.identity.open && !config.entries.has("id") && isPlaceholder,
    unplaced,
    conditions: frame.conditions,
    run: frame.run,
    faults: controlFlowFaults(node, id, kind, frame),
    includeWhen: [],
    readyWhen: [],
    dependsOn: [],
  };
  if (!id) mayAddResources(frame);
  frame.run?.rendering.resources.push(resource);
  return { kind: "resource", resource };
}

/** Another resource's `metadata` gives what was written there, and a kind's own factory makes up a name for none. */
function completeMetadata({ kind, fields }: Factory, manifest: ObjectValue, node: Entry["node"]): void {
  const given = manifest.entries.get("metadata");
  const { value } = given ?? {};
  if (given && value && isRef(value) && value.resource && value.path.join() === "metadata") {
    const written = fieldOf(value.resource.manifest, "metadata");
    const entries = written?.kind === "object" ? written.entries : [];
    manifest.entries.set("metadata", { ...given, value: objectOf(entries, [], true) });
  }
  if (!given && kind && !fields && !manifest.identity.open)
    place(manifest, ["metadata", "name"], { value: UNKNOWN, node });
}

/** The argument's members by dotted path, as deep as the factory goes and as they are known. */
function membersOf(factory: Factory, { entries }: ObjectValue, prefix = ""): Member[] {
  return [...entries].flatMap(([key, entry]): Member[] => {
    const [path, { value }] = [prefix + key, entry];
    const isPlain = value.kind === "object" && !value.identity.open && !value.faults && !value.from && !value.via;
    return isPlain && takesApart(factory, path) ? membersOf(factory, value, `${path}.`) : [[path, entry]];
  });
}

function configOf({ positional }: Factory, { args, node, frame }: Call): ObjectValue {
  const [first] = args;
  if (positional && first && first.value.kind !== "object") {
    const named = positional.flatMap((key, index): Member[] => (args[index] ? [[key, args[index]]] : []));
    return objectOf(named, frame.conditions);
  }
  const { entries, open } = entriesOf(first?.value ?? UNKNOWN, first?.node ?? node, frame);
  return objectOf(entries, frame.conditions, open);
}

function idOf(config: ObjectValue, kind: string | undefined, name: Value | undefined): string | undefined {
  const id = fieldOf(config, "id");
  if (id && !isNullish(id)) return stringOf(id);
  const text = stringOf(name);
  return kind && text && !config.identity.open ? derivedId(kind, text) : undefined;
}

/** Marks a value that makes the factory throw, if it holds a reference. */
function refused(entry: Entry, effect: string, frame: Frame): Entry {
  const { value, node } = entry;
  if (!(isRef(value) || (value.kind === "text" && contents(value).some(isRef)))) return entry;
  const faults = faultIn(frame, { kind: "frozen-value", node, effect, refs: refsBehind(value), rejected: true });
  return { ...entry, value: withFaults(value, faults) };
}

/** With no `sourceRef`, a HelmRelease names its repository after the URL's last step, unless that is an OCI one. */
function checkedRepository({ kind }: Factory, config: ObjectValue, frame: Frame): Entry[] {
  const chart = kind?.endsWith(" HelmRelease") && !config.identity.open ? fieldOf(config, "chart") : undefined;
  const url = chart?.kind === "object" && !config.entries.has("sourceRef") && chart.entries.get("repository");
  if (!url || !/^(?!oci:).*\n[^/]*$/s.test(marked(url.value).constant)) return [];
  const effect =
    "With no `sourceRef`, `helmRelease` makes the repository's name from this URL. On a placeholder it throws, or gives a name that does not exist. Give it a `sourceRef`.";
  return [refused(url, effect, frame)];
}

/** That name, where the URL is a constant. */
function repositoryName(config: ObjectValue): Entry | undefined {
  const [chart, name] = [config.entries.get("chart"), fieldOf(config, "name")];
  const url = stringOf(fieldOf(chart?.value, "repository"));
  if (!chart || !url || !name || config.identity.open || config.entries.has("sourceRef")) return undefined;
  if (url.includes("bitnami")) return { node: chart.node, value: plain("bitnami") };
  const last = url
    .replace(/.*\//, "")
    .replace(/[^a-z\d-]/gi, "-")
    .toLowerCase();
  const value = url.startsWith("oci://") ? interpolate([name, plain("-helm-repo")]) : plain(last || "helm-repo");
  return { node: chart.node, value };
}

function checkedId(entry: Entry, frame: Frame): Entry {
  const inLoop = frame.conditions.some(isLoop);
  const effect = `An id is fixed in the RGD, and ${quote(entry.node)} holds a placeholder, so rendering throws.`;
  // In a loop, the loop's own fault says that the id is no literal.
  return inLoop ? { ...entry, value: UNKNOWN } : refused(entry, effect, frame);
}

/** It names the key alone, because the value may be a real secret. */
export function inlineSecret(key: string, { node }: Entry, how = "is fixed while TypeKro renders"): Fault {
  const effect = `The Secret's ${code(key)} ${how}, and TypeKro puts no such value in an RGD, so rendering throws.`;
  return { kind: "inline-secret", node, effect, refs: [], rejected: true };
}

/** What the factory makes of an argument that it does not pass on as it is. */
function converted({ enumerates }: Factory, key: string, entry: Entry, frame: Frame): Entry {
  if (key !== enumerates) return entry;
  const { entries, open } = entriesOf(entry.value, entry.node, frame);
  if (key === "env") {
    const variable = ([key, value]: Member): Entry => {
      const fields = { name: { ...value, value: plain(key) }, value };
      return { node: value.node, value: objectOf(Object.entries(fields), frame.conditions) };
    };
    return { ...entry, value: listOf(entries.map(variable), frame.conditions, open) };
  }
  const effect =
    "`simple.Secret` encodes `stringData` while TypeKro renders, and throws on a placeholder. The lower-case `secret` passes it on.";
  const checked = entries.map(([name, each]): Member => {
    const held = refused(each, effect, frame);
    const isExplained = held.value.faults?.length || name.startsWith("\0");
    return [
      name,
      isExplained ? held : { ...each, value: withFaults(UNKNOWN, faultIn(frame, inlineSecret(name, each))) },
    ];
  });
  // What is encoded is no longer text that kro could read as CEL.
  const encoded = checked.filter(([, { value }]) => value.faults?.length);
  return { ...entry, value: objectOf(encoded, frame.conditions, true) };
}

/** Copies the objects on the way, which may be the author's own. A step of `0` is a list's first item. */
function place(object: ObjectValue, [key = "", ...rest]: readonly string[], entry: Entry): void {
  if (rest.length === 0) {
    object.entries.set(key, entry);
    return;
  }
  const inList = rest[0] === "0";
  const held = object.entries.get(key)?.value;
  const before = held?.kind === "list" ? held.items[0]?.value : held;
  const inner = objectOf(before?.kind === "object" ? before.entries : [], []);
  inner.identity.open = before?.kind === "object" && before.identity.open;
  inner.identity.byFactory = true;
  const { node } = entry;
  place(inner, inList ? rest.slice(1) : rest, entry);
  object.entries.set(key, { node, value: inList ? listOf([{ node, value: inner }], []) : inner });
}

export function resourceMethod(handle: Value & { kind: "resource" }, name: string, { args, frame }: Call): Value {
  // A call under a test that the factory was not under is made for every instance, or for none.
  const written = (entry: Entry): Entry => ({
    ...entry,
    value: afterWrite(UNDEFINED, entry.value, handle.resource.conditions, frame, "keys"),
  });
  if (name === "withIncludeWhen") handle.resource.includeWhen.push(...args.map(written));
  else if (name === "withReadyWhen") handle.resource.readyWhen.push(...args);
  else if (name === "dependsOn") handle.resource.dependsOn.push(...args);
  else if (!name.startsWith("with")) return OPAQUE;
  return handle;
}
