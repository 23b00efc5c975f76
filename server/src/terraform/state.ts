import * as v from "valibot";
import { UserError } from "../text/user-error";
import type { Path } from "../yaml/tree";
import { keyText, MANIFEST, withoutKeys } from "./address";
import { leavesOf, valueAt } from "./json";

/** One instance of a managed resource. */
export interface Instance {
  readonly address: string;
  /** The address without keys, which all instances of one `resource` block share. */
  readonly block: string;
  /** Such as `module.tenant["blue"]`. Empty at the root. */
  readonly module: string;
  readonly type: string;
  readonly name: string;
  readonly key?: string | number;
  /** What the author wrote, with variables resolved. */
  readonly manifest: unknown;
  /** The provider's typed copy, full of defaults. It is only good as a hint at types. */
  readonly object: unknown;
  /** The paths in `manifest` that Terraform marks as sensitive. */
  readonly sensitive: readonly Path[];
  /** Addresses of blocks. */
  readonly dependencies: readonly string[];
  /** Its provider configuration, which `show -json` does not give. */
  readonly provider?: string;
}

const Key = v.union([v.string(), v.number()]);
const Addresses = v.nullish(v.array(v.string()), []);
// Names are written into HCL as they are.
const Name = v.pipe(v.string(), v.regex(/^[\p{ID_Continue}-]+$/u));
const Module = v.optional(
  v.pipe(
    v.string(),
    v.check((address) => /^(\.module\.[\p{ID_Continue}-]+)+$/u.test(`.${withoutKeys(address)}`)),
  ),
);
const Header = { mode: v.string(), type: Name, name: Name };

const Step = v.object({ value: v.union([Key, v.object({ value: Key })]) });
const StateFile = v.object({
  resources: v.array(
    v.object({
      ...Header,
      module: Module,
      provider: v.optional(v.string()),
      instances: v.array(
        v.object({
          index_key: v.optional(Key),
          deposed: v.optional(v.string()),
          attributes: v.optional(v.unknown()),
          sensitive_attributes: v.nullish(v.array(v.array(v.unknown())), []),
          dependencies: Addresses,
        }),
      ),
    }),
  ),
});

const ShownModule = v.object({
  address: Module,
  child_modules: v.optional(v.array(v.unknown()), []),
  resources: v.optional(
    v.array(
      v.object({
        ...Header,
        index: v.optional(Key),
        deposed_key: v.optional(v.string()),
        values: v.optional(v.unknown()),
        sensitive_values: v.optional(v.unknown()),
        depends_on: Addresses,
      }),
    ),
    [],
  ),
});

/** Reads a state file of version 4, or what `terraform show -json` prints. */
export function readState(text: string): Instance[] {
  const state = parseJson(text);
  const has = (key: string) => valueAt(state, key) !== undefined;
  if (has("encrypted_data")) throw new UserError("This state is encrypted. Import the output of `tofu show -json`.");
  if (has("planned_values")) throw new UserError("This is a plan. Import the output of `terraform show -json` alone.");
  if (valueAt(state, "version") === 4) return fromStateFile(state);
  if (has("format_version")) return fromShownModule(valueAt(state, "values", "root_module") ?? {});
  throw new UserError(
    "This is neither a state of version 4 nor the output of `terraform show -json`. For a remote backend, use `terraform state pull`.",
  );
}

// The parsers' own messages quote their input, which may be a secret.
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError("The state is not valid JSON in UTF-8.");
  }
}

function validated<Schema extends v.GenericSchema>(schema: Schema, value: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw new UserError(`The state is not as Terraform writes it, at \`${v.getDotPath(result.issues[0]) ?? "."}\`.`);
}

function addressesOf(module: string, type: string, name: string, key: string | number | undefined) {
  const address = `${module && `${module}.`}${type}.${name}${keyText(key)}`;
  return { address, block: withoutKeys(address), module, type, name, key };
}

function fromStateFile(state: unknown): Instance[] {
  const managed = validated(StateFile, state).resources.filter(({ mode }) => mode === "managed");
  return managed.flatMap(({ module = "", type, name, provider, instances }) =>
    instances
      .filter(({ deposed }) => !deposed)
      .map(({ index_key, attributes, sensitive_attributes, dependencies }) => ({
        ...addressesOf(module, type, name, index_key),
        manifest: valueAt(attributes, "manifest", "value"),
        object: valueAt(attributes, "object", "value"),
        sensitive: type === MANIFEST ? inManifest(sensitive_attributes.map(markedPath)) : [],
        dependencies,
        provider,
      })),
  );
}

const markedPath = (steps: unknown): Path =>
  validated(v.array(Step), steps).map(({ value }) => (typeof value === "object" ? value.value : value));

const inManifest = (paths: readonly Path[]): Path[] =>
  paths.filter(([first = "manifest"]) => first === "manifest").map((path) => path.slice(1));

function fromShownModule(module: unknown): Instance[] {
  const { address = "", resources, child_modules } = validated(ShownModule, module);
  const own = resources
    .filter(({ mode, deposed_key }) => mode === "managed" && !deposed_key)
    .map(({ type, name, index, values, sensitive_values, depends_on }) => ({
      ...addressesOf(address, type, name, index),
      manifest: valueAt(values, "manifest"),
      object: valueAt(values, "object"),
      sensitive: inManifest([...leavesOf(sensitive_values)].flatMap(([path, mark]) => (mark === true ? [path] : []))),
      dependencies: depends_on,
    }));
  return [...own, ...child_modules.flatMap(fromShownModule)];
}
