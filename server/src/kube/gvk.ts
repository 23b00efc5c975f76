export interface Gvk {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export function gvkOf(apiVersion: string, kind: string): Gvk {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1), kind };
}

export const apiVersionOf = ({ group, version }: Omit<Gvk, "kind">): string =>
  group ? `${group}/${version}` : version;

/** Serves both as a map key and as the name in messages: `apps/v1 Deployment`. */
export const gvkName = (gvk: Gvk): string => `${apiVersionOf(gvk)} ${gvk.kind}`;
