import { type Type, UNKNOWN } from "../../cel/types";
import { objectMetaSchema } from "../../kube/schema/bundled";
import type { Catalog } from "../../kube/schema/catalog";
import { celType } from "../../kube/schema/cel-types";
import type { Schema } from "../../kube/schema/schema";
import { cached } from "../../text/memo";
import { RUNTIME } from "../library";
import type { Part } from "../read/graph";
import type { Rgd } from "../read/rgd";
import { rgdShape } from "../read/shape";
import { type Declaration, SimpleSchema } from "../read/simpleschema/build";
import type { Kro, Release } from "../releases";
import { specFieldsInView } from "./input-reads";
import { isCondition, type Root } from "./scope";
import { TypedGraph } from "./typed-graph";

/** A typed graph whose expressions also read an instance, as `schema`. */
export class TypedRgd extends TypedGraph {
  private knownSchema: SimpleSchema | undefined;
  private typeOfInstance: Type | undefined;

  constructor(
    override readonly source: Rgd,
    kro: Kro,
    catalog: Catalog,
    original?: TypedRgd,
  ) {
    super(source, kro, catalog, original);
    const lacked = [...this.release.absentMarkers, ...(original?.release.absentMarkers ?? [])];
    const sameMarkers = original && !lacked.some((marker) => source.file.text.includes(marker));
    this.knownSchema = sameMarkers ? original.simpleSchema : new SimpleSchema(source.schema, this.release);
  }

  /** In a narrowed view, its `spec` has only the fields that the view reads, itself or through other resources. */
  get simpleSchema(): SimpleSchema {
    if (this.knownSchema) return this.knownSchema;
    const read = specFieldsInView(this);
    this.knownSchema = read === "any" ? this.whole.simpleSchema : this.whole.simpleSchema.narrowedTo(read);
    return this.knownSchema;
  }

  get spec(): Schema {
    return this.simpleSchema.spec;
  }

  declarationOf(schema: Schema): Declaration | undefined {
    return this.whole.simpleSchema.declarations.get(schema);
  }

  override narrowedTo(parts: readonly Part[]): this {
    const view = super.narrowedTo(parts);
    view.knownSchema = undefined;
    return view;
  }

  readonly under = cached((release: Release): TypedRgd => {
    if (release === this.release) return this;
    const source = this.source.readBy(release);
    return new TypedRgd(source, { ...this.kro, release }, this.catalog, source === this.source ? this : undefined);
  });

  readonly roots: readonly Root[] = [
    {
      kind: "schema",
      hidesIds: true,
      visibleIn: ({ position }, release) => position !== "status" || release.statusReadsSchema,
      type: () => this.instanceType,
    },
    { kind: "runtime", hidesIds: false, visibleIn: isCondition, type: () => RUNTIME },
  ];

  get instanceType(): Type {
    const { whole } = this;
    whole.typeOfInstance ??= celType(whole.instanceSchema(), "schema") ?? UNKNOWN;
    return whole.typeOfInstance;
  }

  get shape(): Schema {
    return rgdShape(this.release);
  }

  inputPath(name: string): string | undefined {
    return Object.hasOwn(this.whole.simpleSchema.spec.properties ?? {}, name) ? `schema.spec.${name}` : undefined;
  }

  /** What `schema` holds: the instance, without its status. */
  private instanceSchema(): Schema {
    const metadata = objectMetaSchema();
    const { namespace: _, ...clusterScoped } = metadata.properties ?? {};
    return {
      type: "object",
      properties: {
        apiVersion: { type: "string" },
        kind: { type: "string" },
        metadata: this.source.namespaced ? metadata : { ...metadata, properties: clusterScoped },
        spec: this.simpleSchema.spec,
      },
    };
  }
}
