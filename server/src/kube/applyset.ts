import type { Gvk } from "./gvk";

/** As an ApplySet and kubectl write a kind without its version: `Deployment.apps`, `Service`. */
export const groupKindName = ({ group, kind }: Omit<Gvk, "version">): string => (group ? `${kind}.${group}` : kind);
