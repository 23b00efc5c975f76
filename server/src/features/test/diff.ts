import { structuredPatch } from "diff";
import { asData, type Data, objectName } from "../../kro/render/data";
import { concealed, HIDDEN, revealed, type SecretValue } from "../../kro/render/secrets";
import { yamlText } from "../../kro/render/yaml-text";
import { alongside, matches } from "./compare";

/** Past this many changed lines a diff is slow to find, and no use to read. */
const LONGEST_DIFF = 2000;

/** A diff for each object and each other section that differs: `-` was expected, and `+` rendered. */
export function differences(expected: Data, actual: Data, showSecrets: boolean): string[] {
  const [before, after] = [parts(expected), parts(actual)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((title) => {
    const [written, rendered] = [before.get(title), after.get(title)];
    if (matches(written, rendered)) return [];
    if (rendered === undefined) return [`@@ ${title}`, "-is expected, but not rendered"];
    return difference(title, written, rendered, showSecrets);
  });
}

export function difference(title: string, written: unknown, rendered: unknown, showSecrets: boolean): string[] {
  const secret = (expected: unknown, value: SecretValue) => {
    if (showSecrets) return expected === HIDDEN ? value.value : expected;
    return matches(expected, value) ? HIDDEN : "(another secret)";
  };
  const old = written === undefined ? "" : yamlText(alongside(written, rendered, secret));
  const now = yamlText((showSecrets ? revealed : concealed)(rendered));
  const patch = structuredPatch("", "", old, now, "", "", { context: 3, maxEditLength: LONGEST_DIFF });
  if (!patch) return [`@@ ${title}`, ` More than ${LONGEST_DIFF} lines differ.`];
  return patch.hunks.flatMap(({ lines }) => [`@@ ${title}`, ...lines]);
}

function parts({ objects, ...sections }: Data): Map<string, unknown> {
  const titled = new Map<string, unknown>();
  for (const object of Array.isArray(objects) ? objects : []) {
    let title = objectName(asData(concealed(object)));
    while (titled.has(title)) title += ", again";
    titled.set(title, object);
  }
  for (const [name, section] of Object.entries(sections)) titled.set(name, { [name]: section });
  return titled;
}
