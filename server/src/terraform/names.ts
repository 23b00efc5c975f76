import { lowerCamelCase, nameProblem } from "../kro/read/names";

// An id becomes a label's value, which has at most 63 characters. The rest is room for a number.
const LONGEST = 58;

/** Hands out names that kro takes as ids and CEL as fields, each only once. */
export class Names {
  private readonly taken = new Set<string>();

  take(words: readonly (string | number)[]): string {
    const plain = lowerCamelCase(words.join(" "));
    const valid = nameProblem(plain) ? lowerCamelCase(`imported ${plain}`) : plain;
    const name = unused(valid.slice(0, LONGEST), this.taken);
    this.taken.add(name);
    return name;
  }
}

export function unused(name: string, taken: ReadonlySet<string>, separator = ""): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}${separator}${number}`;
  return free;
}

export const KIND_ADVICE = "Give a kind such as WebApp: a capital letter, then letters and digits.";

export const isKindName = (kind: string): boolean => /^[A-Z][a-zA-Z0-9]{0,62}$/.test(kind);

/** A kind for the RGD of a Terraform project, from the name of its folder. */
export function kindFor(folder: string): string {
  const kind = lowerCamelCase(folder).replace(/^./, (first) => first.toUpperCase());
  return isKindName(kind) && kind.length <= LONGEST ? kind : "TerraformImport";
}

export const kebabCase = (kind: string): string => kind.replace(/(?<=[a-z0-9])(?=[A-Z])/g, "-").toLowerCase();
