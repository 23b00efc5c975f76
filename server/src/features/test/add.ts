import { basename } from "node:path";
import { yamlText } from "../../kro/render/yaml-text";
import { applyEdits, insert } from "../../text/edit";
import { indentAt, lineBreakOf, lineEnd } from "../../text/lines";
import { orMessage } from "../../text/user-error";
import { readCaseFile } from "./file";
import { FORMAT_VERSION } from "./format";

export const caseFileOf = (rgd: string): string => rgd.replace(/(\.\w+)?$/, ".kro-test.yaml");

/** A case file's text with one more case, which fails while anything does. Nothing if the file cannot take it. */
export function withCase(
  path: string,
  text: string | undefined,
  rgd: string,
  name: string,
  instance: object,
): string | undefined {
  const added = { name, instance, expect: { failed: [], refused: [] } };
  if (text === undefined) return yamlText({ version: FORMAT_VERSION, rgd: basename(rgd), cases: [added] });
  const file = orMessage(() => readCaseFile(path, text));
  if (typeof file === "string" || file.rgd !== rgd || file.cases.some((each) => each.name === name)) return undefined;
  const last = file.cases.at(-1)?.node;
  if (!last || last.parent?.flow) return undefined;
  const margin = indentAt(text, last.parent?.start ?? last.start);
  const lines = yamlText([added]).trimEnd().split("\n");
  const end = lineEnd(text, text.slice(0, last.end).trimEnd().length);
  return applyEdits(text, [insert(end, lines.map((line) => lineBreakOf(text) + margin + line).join(""))]);
}
