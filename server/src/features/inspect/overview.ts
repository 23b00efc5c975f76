import type { Diagnosis } from "../../kro/diagnosis/model";
import type { InspectedKind } from "./instances";

/** An instance's state, and the tree of its resources. The findings give the cause in full. */
export function overviewOf(diagnosis: Diagnosis): string[] {
  const [first] = diagnosis.causes;
  return [headingText(diagnosis), ...treeOf(diagnosis), ...(first ? [`First cause: ${first.message}`] : [])];
}

/** The same without the tree, for a notice. */
export const verdictOf = (diagnosis: Diagnosis): string =>
  [headingText(diagnosis), ...diagnosis.causes.slice(0, 1).map(({ message }) => message)].join(" ");

function headingText({ name, state, stale }: Diagnosis): string {
  if (!state) return `${name} has no state: kro has not reported on it.`;
  return `${name} is ${state}${stale ? ", but kro has not reported on its latest change" : ""}.`;
}

function treeOf({ resources, causes }: Diagnosis): string[] {
  const rows = columns(resources.map(({ id, state, note }) => [id, state, note]));
  return resources.flatMap(({ id }, at) => {
    const [branch, trunk] = at < resources.length - 1 ? ["├─ ", "│  "] : ["└─ ", "   "];
    const nested = causes.find(({ resource }) => resource?.id === id)?.nested;
    return [branch + rows[at], ...(nested ? treeOf(nested) : []).map((line) => trunk + line)];
  });
}

export const instanceLines = ({ instances }: InspectedKind): string[] =>
  columns(
    instances.map(({ namespace, name, state = "(no state)", diagnosis }) => [
      namespace ? `${namespace}/${name}` : name,
      state,
      diagnosis.causes[0]?.message ?? "",
    ]),
  );

function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** For `--format json`. */
export function diagnosisData({ name, state, stale, resources, causes }: Diagnosis): object {
  const [first] = causes;
  return {
    object: name,
    state: state ?? null,
    stale,
    resources,
    cause: first
      ? {
          rule: `live/${first.kind}`,
          id: first.resource?.id,
          message: first.message,
          details: first.details ?? [],
          nested: first.nested && diagnosisData(first.nested),
        }
      : null,
  };
}
