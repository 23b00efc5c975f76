import { lineEnd, lineStart } from "../text/lines";
import type { Range } from "../text/range";
import { type Notes, TreeBuilder } from "./build";
import { LimitError, parseStrictly } from "./events";
import { parseWithRecovery, type Recovered } from "./recovery";
import { retyped } from "./retype";
import { defuseTraps, mayHoldTrap, type Trap } from "./traps";
import type { Node } from "./tree";

/** In UTF-16 units. The API server takes no object over 3 MB, but one file may hold many. */
export const MOST_TEXT = 16 * 1024 * 1024;

export interface YamlFile extends Readonly<Notes> {
  readonly text: string;
  readonly documents: readonly Node[];
  readonly traps: readonly Trap[];
  /** What syntax errors kept out of the tree. */
  readonly damage: readonly Range[];
  /** Why the file was not read at all, when it is past a limit. */
  readonly refusal?: string;
  /** It is block YAML with no mistake, repair, alias or tag, so its trees hold all that its text says. */
  readonly regular?: boolean;
}

/**
 * Reads YAML or JSON as kubectl does. It never throws: what cannot be read is listed, and the rest is kept. `earlier`
 * is the same file before an edit, and only makes it quicker.
 */
export function parseYaml(text: string, earlier?: YamlFile): YamlFile {
  try {
    if (text.length > MOST_TEXT) throw new LimitError(`it is larger than ${MOST_TEXT / 1024 / 1024} MB`);
    // To kubectl a lone carriage return is a line break too.
    const normal = text.replace(/\r(?!\n)/g, "\n");
    const documents = earlier?.regular && retyped(earlier.documents, earlier.text, normal);
    return documents ? { ...noNotes(), text: normal, documents, traps: [], damage: [], regular: true } : read(normal);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { ...noNotes(), text, documents: [], traps: [], damage: [], refusal: error.message };
  }
}

const noNotes = (): Notes => ({ problems: [], repeatedKeys: [], booleanKeys: [], shared: [] });

/** Finding traps takes the slow lexer, so it is left out where the quick parser shows that there is none. */
function parsePastMistakes(text: string): { parsed: Recovered; traps?: Trap[] } {
  const first = parseStrictly(text);
  const quick = !first.error || followsBareWord(text, first.error.offset) ? parseWithRecovery(first) : undefined;
  const lostOnlyWords = quick?.damage.every(({ start, end }) => BARE_WORD.test(text.slice(start, end)));
  if (quick && lostOnlyWords && !mayHoldTrap(quick)) return { parsed: quick };
  const { text: defused, traps } = defuseTraps(text);
  const parsed = traps.length > 0 ? parseWithRecovery(parseStrictly(defused)) : (quick ?? parseWithRecovery(first));
  return { parsed, traps };
}

const BARE_WORD = /^[ -]*\w[\w./-]* *$/;

/** A key that is being typed is the commonest error. The parser notices it on its own line or on the next. */
function followsBareWord(text: string, offset: number): boolean {
  const own = lineStart(text, offset);
  return [own, lineStart(text, own - 1)].some((line) => BARE_WORD.test(text.slice(line, lineEnd(text, line))));
}

function read(text: string): YamlFile {
  const { parsed, traps } = parsePastMistakes(text);
  const notes = { ...noNotes(), problems: [...parsed.problems] };
  const documents = new TreeBuilder(text, parsed, notes).documents();
  const regular =
    !traps &&
    parsed.text === text &&
    Object.values(notes).every(({ length }) => length === 0) &&
    documents.every((each) => each.kind === "map" && !each.flow) &&
    !parsed.events.some((event) => "tagStart" in event && event.tagStart >= 0);
  return { ...notes, text, documents, traps: traps ?? [], damage: parsed.damage, regular };
}
