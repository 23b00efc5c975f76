import { withoutUnknownNames } from "../kro/read/emitted";
import type { TypedEmitted } from "../rules/engine/analyze-composition";
import type { Place } from "../text/finding";
import { memo } from "../text/memo";
import type { Range } from "../text/range";
import { completeExpression, mayOpenList } from "./completion/expression";
import { type Offered, runAtEnd } from "./completion/item";
import { celBefore, celNameAt } from "./embedded";
import { type Hover, hover } from "./hover";
import { definitionAt } from "./navigation";
import { locate } from "./slot";
import { type IdeFile, subjectAt } from "./subject";

// A composition's CEL strings are copied into its RGD, so help is worked out there and its ranges are led back.

/** A composition or a helper, with the RGDs that it takes part in. */
export interface Script {
  readonly path: string;
  readonly text: string;
  readonly emitted: readonly TypedEmitted[];
}

/** The path of the RGDs' text, which is in no file. */
export const EMITTED = "";

export const emittedFile = memo(
  ({ file, rgds }: TypedEmitted): IdeFile => ({
    path: EMITTED,
    manifests: { file, rgds, models: rgds, instances: [] },
  }),
);

/** A place in an RGD to which a character of a script's string was copied. */
export interface Copy {
  readonly emitted: TypedEmitted;
  readonly file: IdeFile;
  readonly offset: number;
}

/** Those in the script's own compositions come first. */
export function copiesAt({ path, emitted }: Script, offset: number): Copy[] {
  return emitted
    .toSorted((a, b) => Number(b.path === path) - Number(a.path === path))
    .flatMap((each) =>
      each.map.offsetsOf(path, offset).map((at) => ({ emitted: each, file: emittedFile(each), offset: at })),
    );
}

/** The first answer that a copy gives of the CEL name at an offset. Other strings are TypeScript's to explain. */
function onName<Answer>(script: Script, offset: number, ask: (copy: Copy, name: Range) => Answer | undefined) {
  for (const copy of copiesAt(script, offset)) {
    const graph = subjectAt(copy.file, copy.offset)?.graph;
    const named = graph && celNameAt(graph, copy.offset);
    const place = named && copy.emitted.map.placeOf(named.range);
    const answer = place && copy.emitted.map.isFromString(named.range) ? ask(copy, place.range) : undefined;
    if (answer) return answer;
  }
  return undefined;
}

export const hoverInScript = (script: Script, offset: number): Hover | undefined =>
  onName(script, offset, (copy, range) => {
    const found = hover(copy.file, copy.offset);
    return found && { range, markdown: withoutUnknownNames(found.markdown) };
  });

export const definitionInScript = (script: Script, offset: number, textOf: (path: string) => string) =>
  onName(script, offset, (copy): Place | undefined => {
    const place = definitionAt(copy.file, copy.offset, textOf);
    return place && (place.path ?? EMITTED) === EMITTED ? copy.emitted.map.placeOf(place.range) : place;
  });

/** The CEL that is open at an offset, up to there. TypeKro may respell a half-typed name, so that is read from the script. */
export function celBeforeInScript(script: Script, offset: number): ReturnType<typeof celBefore> {
  const start = offset - runAtEnd(script.text, /\w/, offset);
  for (const { emitted, file, offset: at } of copiesAt(script, start)) {
    const graph = subjectAt(file, at)?.graph;
    const typed = emitted.map.stringBefore(at) + script.text.slice(start, offset);
    const cel =
      graph && celBefore(graph, { role: "value", path: locate(graph.source.node, at).path, typed, flow: true });
    if (cel) return cel;
  }
  return undefined;
}

export function completeInScript(script: Script, offset: number, trigger?: string): Offered | undefined {
  const cel = celBeforeInScript(script, offset);
  const offered = cel && (!trigger || mayOpenList(cel.text)) ? completeExpression(cel.scope, cel.text) : undefined;
  const items = offered?.items.map(({ documentation, ...item }) => ({
    ...item,
    documentation: documentation && (() => withoutUnknownNames(documentation())),
  }));
  return offered && items && { ...offered, items };
}
