/** Where an import leads: to a file of the workspace, or to one of TypeKro's entry points, such as `typekro/simple`. */
export type Resolved = { readonly path: string } | { readonly library: string };

/** All that the interpreter knows of the world. */
export interface Host {
  resolve(specifier: string, from: string): Resolved | undefined;
  text(path: string): string | undefined;
}
