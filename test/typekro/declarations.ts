// As much of arktype's and TypeKro's types as the fixes meet, for type-checking what they write.

export const ARKTYPE = `
type Choices<T> = T extends \`"\${infer A}" | \${infer B}\` ? A | Choices<B> : T extends \`"\${infer A}"\` ? A : never;
type Infer<D> = D extends { infer: infer T } ? T
  : D extends \`\${infer Item}[]\` ? Infer<Item>[]
  : D extends 'string' ? string
  : D extends 'boolean' ? boolean
  : D extends \`number\${string}\` ? number
  : D extends 'Record<string, string>' ? Record<string, string>
  : D extends string ? Choices<D>
  : { -readonly [K in keyof D as K extends \`\${string}?\` ? never : K]: Infer<D[K]> } &
    { -readonly [K in keyof D as K extends \`\${infer Name}?\` ? Name : never]?: Infer<D[K]> };
export interface Type<T> { infer: T; array(): Type<T[]> }
export declare function type<const D>(definition: D): Type<Infer<D>>;
`;

export const TYPEKRO = `
import type { Type } from 'arktype';
interface CelExpression<T> { expression: string; _type?: T }
type Magic<T> = T | CelExpression<T>;
export type Strings = Record<string, string>;
export interface Resource {
  metadata: { name: string; uid: string; labels: Strings };
  status: { readyReplicas: number; phase: string };
  withIncludeWhen(condition: Magic<boolean>): this;
  dependsOn(other: Resource): this;
}
type Factory = (manifest: { id?: string; metadata: { name: string; labels?: Strings }; [key: string]: unknown }) => Resource;
export declare const configMap: Factory, createResource: Factory, externalRef: Factory, namespace: Factory;
export declare const Cel: {
  expr<T = unknown>(...parts: unknown[]): CelExpression<NoInfer<T>> & NoInfer<T>;
  join(...parts: unknown[]): string;
  not(operand: unknown): boolean;
};
export declare function kubernetesComposition<Spec, Status>(
  definition: { name: string; kind: string; spec: Type<Spec>; status: Type<Status> },
  build: (spec: Spec) => { [K in keyof NoInfer<Status>]: Magic<NoInfer<Status>[K]> },
  options?: object,
): unknown;
`;

export const SIMPLE = `
import type { Resource, Strings } from 'typekro';
type Factory<Config> = (config: { id?: string; name: string } & Config) => Resource;
export declare const ConfigMap: Factory<{ data: Strings }>;
export declare const Job: Factory<{ image: string }>;
export declare const Deployment: Factory<{
  image: string; replicas?: number; args?: string[]; env?: Strings; ports?: { name?: string; containerPort: number }[];
}>;
export declare const Service: Factory<{ selector: Strings; ports: { port: number }[]; type?: 'ClusterIP' | 'NodePort' }>;
`;

export const ADVANCED = "export declare function isKubernetesRef(value: unknown): boolean;";
