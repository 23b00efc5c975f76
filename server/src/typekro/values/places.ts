import type ts from "typescript";
import type { Place, Related } from "../../text/finding";
import type { Range } from "../../text/range";
import { code } from "../../text/words";

// These call a node's own methods alone, so a rule can use them without loading TypeScript.

export const rangeOf = (node: ts.Node): Range => ({ start: node.getStart(), end: node.end });

export const placeOf = (node: ts.Node, range = rangeOf(node)): Place => ({
  path: node.getSourceFile().fileName,
  range,
});

export const quote = (node: ts.Node): string => code(node.getText());

export const relatedAt = (node: ts.Node, message: string): Related => ({ ...placeOf(node), message });
