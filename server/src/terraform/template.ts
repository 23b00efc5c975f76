import { escapeInterpolation } from "../kro/read/interpolation";
import { NEWEST } from "../kro/releases";
import { type Data, isData } from "../kro/render/data";
import { OWNERSHIP_LABELS } from "../kube/ownership/labels";
import { objectMetaSchema } from "../kube/schema/bundled";
import type { KindDefinition } from "../kube/schema/catalog";
import { memberOf, type Schema } from "../kube/schema/schema";
import { code } from "../text/words";
import { type Path, pathText } from "../yaml/tree";
import { startsWith, valueAt } from "./json";
import { converted, typesOf } from "./loose-types";
import { secretFields } from "./secrets";
import type { Instance } from "./state";

/**
 * A field of the instance's spec, which stands in for a sensitive value. It is optional and read without a guard, so
 * while it is unset kro waits, and neither applies the object nor prunes it. Every other form can lose the object: a
 * false `includeWhen` prunes it, a default or a placeholder overwrites its value, and when `required` refuses an update,
 * `kubectl apply --force` deletes the instance.
 */
export interface Input {
  readonly name: string;
  /** In SimpleSchema. */
  readonly type: string;
  /** The marker that refuses an empty value, such as a script's unset variable leaves. */
  readonly notEmpty: string | undefined;
  readonly path: Path;
}

const METADATA_ONLY: Schema = {
  get properties() {
    return { metadata: objectMetaSchema() };
  },
};

const STRING_MAP = "map[string]string";

const MANAGED_BY = "app.kubernetes.io/managed-by";

// The state sorts keys. These come first where people write them.
const FIRST_KEYS = ["apiVersion", "kind", "metadata", "name", "namespace"];
const rank = (key: string): number => (FIRST_KEYS.includes(key) ? FIRST_KEYS.indexOf(key) : FIRST_KEYS.length);

/** The template that makes kro apply what Terraform applied. */
export class Template {
  readonly inputs: Input[] = [];
  /** Where it departs from the manifest, or may. */
  readonly notes: string[] = [];
  readonly body: unknown;

  constructor(
    private readonly instance: Instance,
    private readonly definition: KindDefinition | undefined,
    private readonly nameInput: (path: Path) => string,
  ) {
    this.body = this.convert(instance.manifest, definition?.schema ?? METADATA_ONLY, []);
    if (valueAt(this.body, "metadata", "labels", MANAGED_BY) !== undefined)
      this.notes.push(`kro sets the label ${code(MANAGED_BY)} to \`kro\`.`);
  }

  private convert(value: unknown, schema: Schema | undefined, path: Path): unknown {
    if (value === null) return value;
    if (this.instance.sensitive.some((marked) => startsWith(path, marked))) return this.input(value, schema, path);
    if (Array.isArray(value)) return value.map((item, index) => this.convert(item, schema?.items, [...path, index]));
    if (isData(value)) return this.convertMap(value, schema, path);
    const scalar = this.typed(value, schema, path);
    // A plain `${NAME}` is escaped whole, since that reads better.
    return typeof scalar === "string" ? scalar.replace(/\$\{(?:[\w.:-]*\})?/g, escapeInterpolation) : scalar;
  }

  private convertMap(map: Data, schema: Schema | undefined, path: Path): Data {
    // To Terraform a null is a field that is not set.
    const entries = Object.entries(map).filter(([key, value]) => value !== null && this.keeps([...path, key]));
    return Object.fromEntries(
      entries
        .sort(([a], [b]) => rank(a) - rank(b))
        .map(([key, value]) => [key, this.convert(value, schema && memberOf(schema, key), [...path, key])]),
    );
  }

  private keeps(path: Path): boolean {
    const reason = this.reasonToDrop(path);
    if (reason) this.notes.push(`${code(pathText(path))} is left out: ${reason}.`);
    return !reason;
  }

  private reasonToDrop(path: Path): string | undefined {
    if (secretFields(this.instance).some((field) => startsWith(path, field)))
      return "the live Secret keeps its values, but kro cannot restore them";
    const [first, section, key] = path;
    if (first !== "metadata") return undefined;
    if (section === "namespace" && this.definition?.namespaced === false) return "the kind is cluster-scoped";
    if (typeof key !== "string") return undefined;
    const under = (prefixes: readonly string[]) => prefixes.some((prefix) => key.startsWith(prefix));
    const reserved =
      (section === "labels" && (OWNERSHIP_LABELS.has(key) || under(NEWEST.reservedLabelPrefixes))) ||
      (section === "annotations" && under(NEWEST.reservedAnnotationPrefixes));
    return reserved ? "it is kro's to set" : undefined;
  }

  private typed(value: unknown, schema: Schema | undefined, path: Path): unknown {
    const types = typesOf(schema);
    if (types.length > 0 || this.definition) return converted(value, types);
    // The provider had the schema, so its copy shows the type. But it holds an int-or-string as a string.
    const held = typeof valueAt(this.instance.object, ...path);
    if (held !== "string" || typeof value !== "number") return converted(value, [held]);
    this.notes.push(`${code(pathText(path))} stays a number. With no schema for the kind, check that it takes one.`);
    return value;
  }

  private input(value: unknown, schema: Schema | undefined, path: Path): string {
    const name = this.nameInput(path);
    const type = simpleType(typeof value === "object" ? value : this.typed(value, schema, path), schema);
    this.inputs.push({ name, type, notEmpty: isEmpty(value) ? undefined : notEmptyMarker(type), path });
    // SimpleSchema's types match neither a struct nor a string with a format, such as base64.
    const loose = typeof value === "object" || (type === "string" && schema?.format);
    return loose ? `\${dyn(schema.spec.${name})}` : `\${schema.spec.${name}}`;
  }
}

const isEmpty = (value: unknown): boolean =>
  typeof value === "object" && value ? Object.values(value).every((member) => member === null) : value === "";

/** There is none for a free-form `object`, whose fields a validation rule cannot see. */
function notEmptyMarker(type: string): string | undefined {
  if (type === "string") return "minLength=1";
  if (type.startsWith("[]")) return "minItems=1";
  return type === STRING_MAP ? 'validation="size(self) > 0"' : undefined;
}

function simpleType(value: unknown, schema?: Schema): string {
  if (Array.isArray(value)) return `[]${simpleType(value[0] ?? "")}`;
  const members = schema?.additionalProperties;
  if (isData(value) && typeof members === "object" && members.type === "string") return STRING_MAP;
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "float";
  return typeof value;
}
