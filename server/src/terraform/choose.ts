import { findInterpolations } from "../kro/read/interpolation";
import { type Gvk, gvkOf } from "../kube/gvk";
import { UserError } from "../text/user-error";
import { advice, code, nearest } from "../text/words";
import { pathText } from "../yaml/tree";
import { covers, MANIFEST } from "./address";
import { leavesOf, valueAt } from "./json";
import { holdsIdentity, IDENTITY, sensitivePaths } from "./secrets";
import type { Instance } from "./state";

/** Addresses of instances, blocks or modules. With no `only`, everything is wanted. */
export interface Selection {
  readonly only?: readonly string[];
  readonly except?: readonly string[];
}

export interface Skipped {
  readonly address: string;
  readonly reason: string;
}

export interface Choice {
  readonly chosen: readonly Instance[];
  /** What was wanted, but has to stay with Terraform. */
  readonly skipped: readonly Skipped[];
}

export function identityOf({ manifest }: Instance, field: keyof typeof IDENTITY): string {
  const value = valueAt(manifest, ...IDENTITY[field]);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export const kindOf = (instance: Instance): Gvk =>
  gvkOf(identityOf(instance, "apiVersion"), identityOf(instance, "kind"));

export function choose(state: readonly Instance[], { only = [], except = [] }: Selection): Choice {
  for (const pattern of [...only, ...except]) requireMatch(pattern, state);
  const among = (patterns: readonly string[], { address }: Instance) => patterns.some((each) => covers(each, address));
  const wanted = state
    .filter((instance) => (only.length === 0 || among(only, instance)) && !among(except, instance))
    .map((instance) => ({ ...instance, sensitive: sensitivePaths(instance, state) }));
  requireWholeBlocks(wanted, state);

  const reasons = new Map(wanted.map((instance) => [instance, whySkipped(instance)]));
  const held = new Map(wanted.filter((each) => reasons.get(each)).map(({ block, address }) => [block, address]));
  const skipped = wanted
    .filter(({ block }) => held.has(block))
    .map((instance) => ({
      address: instance.address,
      reason: reasons.get(instance) ?? `it can only leave together with ${held.get(instance.block)}`,
    }));
  return { chosen: wanted.filter(({ block }) => !held.has(block)), skipped };
}

function requireMatch(pattern: string, state: readonly Instance[]): void {
  if (state.some(({ address }) => covers(pattern, address))) return;
  const blocks = [...new Set(state.filter(({ type }) => type === MANIFEST).map(({ block }) => block))];
  throw new UserError(`The state has no ${code(pattern)}.${advice(nearest(pattern, blocks), blocks, "addresses")}`);
}

function requireWholeBlocks(wanted: readonly Instance[], state: readonly Instance[]): void {
  const addresses = new Set(wanted.map(({ address }) => address));
  const blocks = new Set(wanted.filter(({ type }) => type === MANIFEST).map(({ block }) => block));
  const left = state.find(({ address, block }) => blocks.has(block) && !addresses.has(address));
  if (!left) return;
  throw new UserError(
    `Only some instances of ${left.block} are chosen; ${left.address} is not. A \`removed\` block takes no instance keys, so all of them leave Terraform together. Choose all or none.`,
  );
}

function whySkipped(instance: Instance): string | undefined {
  if (instance.type !== MANIFEST) return `it is no ${MANIFEST}`;
  if (instance.sensitive.some(holdsIdentity))
    return "Terraform marks even its name or kind as sensitive, so none of it can be copied";
  if (!(["apiVersion", "kind", "name"] as const).every((field) => identityOf(instance, field)))
    return "the state holds no whole manifest for it; run `terraform apply` first";
  const leaves = [...leavesOf(instance.manifest)];
  const rounded = leaves.find(([, value]) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER);
  if (rounded) return "it holds a number too large to copy exactly";
  const { group, kind } = kindOf(instance);
  if (group !== "apiextensions.k8s.io" || kind !== "CustomResourceDefinition") return undefined;
  const templated = leaves.filter(([, value]) => findInterpolations(String(value)).found.length > 0);
  const path = [...instance.sensitive, ...templated.map(([each]) => each)].find(([first]) => first !== "metadata");
  return path && `${code(pathText(path))} needs an expression, which kro does not allow in a CRD`;
}
