import { type Type, UNKNOWN } from "../../cel/types";
import { objectMetaSchema } from "../../kube/schema/bundled";
import type { Catalog } from "../../kube/schema/catalog";
import { celType } from "../../kube/schema/cel-types";
import type { Schema } from "../../kube/schema/schema";
import { cached } from "../../text/memo";
import { RUNTIME } from "../library";
import type { Rgd } from "../read/rgd";
import { rgdShape } from "../read/shape";
import { SimpleSchema } from "../read/simpleschema/build";
import type { Kro, Release } from "../releases";
import { isCondition, type Root } from "./scope";
import { TypedGraph } from "./typed-graph";

/** A typed graph whose expressions also read an instance, as `schema`. */
export class TypedRgd extends TypedGraph {
  readonly simpleSchema: SimpleSchema;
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
    this.simpleSchema = sameMarkers ? original.simpleSchema : new SimpleSchema(source.schema, this.release);
  }

  readonly under = cached(
    (release: Release): TypedRgd =>
      release === this.release ? this : new TypedRgd(this.source, { ...this.kro, release }, this.catalog, this),
  );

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
    this.typeOfInstance ??= celType(this.instanceSchema(), "schema") ?? UNKNOWN;
    return this.typeOfInstance;
  }

  get shape(): Schema {
    return rgdShape(this.release);
  }

  inputPath(name: string): string | undefined {
    return Object.hasOwn(this.simpleSchema.spec.properties ?? {}, name) ? `schema.spec.${name}` : undefined;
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
