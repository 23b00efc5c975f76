import type ts from "typescript";

/** What an arktype definition says of a value. */
export type Shape = Structure & {
  /** Why TypeKro throws when it meets this in a spec, and what to do. */
  readonly refusal?: string | undefined;
  /** The SimpleSchema that TypeKro writes in place of what was declared, and why. */
  readonly rendered?: { readonly type: string; readonly why: string };
};

type Structure =
  | { readonly kind: "unknown" | "boolean" | "integer" }
  /** `choices` are the only values that it may have. */
  | { readonly kind: "string"; readonly choices?: readonly string[] }
  /** `literal` is the definition, where it is written as a string. */
  | { readonly kind: "number"; readonly literal?: ts.Node | undefined }
  | { readonly kind: "list" | "map"; readonly element: Shape }
  | { readonly kind: "object"; readonly fields: ReadonlyMap<string, Field>; readonly open: boolean };

export interface Field {
  readonly shape: Shape;
  readonly optional: boolean;
  /** arktype fills it in, which TypeKro takes to mean that it is optional. */
  readonly hasDefault?: boolean;
  /** Where it is declared. `definition` is its type, if that is a string. */
  readonly source?: { readonly key?: ts.Node; readonly node: ts.Node; readonly definition?: string };
}

export const ANY: Shape = { kind: "unknown" };

/** Nothing for a key that the shape is known to lack. */
export function fieldShape(shape: Shape, key: string): Field | undefined {
  if (shape.kind === "list" || shape.kind === "map") return { shape: shape.element, optional: shape.kind === "map" };
  const unknown = { shape: ANY, optional: false };
  return shape.kind === "object" ? (shape.fields.get(key) ?? (shape.open ? unknown : undefined)) : unknown;
}
