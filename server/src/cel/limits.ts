import { children, type Expr } from "./ast";

/** cel-go's limit on an expression's length, in code points. */
export const MAX_EXPRESSION_LENGTH = 100_000;

/** cel-go's limit on nesting. Each link of a chain such as `a.b.c` or `a + b + c` is a level; `&&` and `||` are not. */
export const MAX_NESTING = 250;

/** Our own limit on the tree's height, every node counted, which lets all later passes recurse. */
const MAX_HEIGHT = 1_000;

export function isTooLong(text: string): boolean {
  if (text.length <= MAX_EXPRESSION_LENGTH) return false;
  return text.length > 2 * MAX_EXPRESSION_LENGTH || [...text].length > MAX_EXPRESSION_LENGTH;
}

export function isTooDeep(root: Expr): boolean {
  const pending = [{ node: root, nesting: 0, height: 0 }];
  for (let item = pending.pop(); item; item = pending.pop()) {
    const nesting = item.nesting + (isLevel(item.node) ? 1 : 0);
    const height = item.height + 1;
    if (nesting > MAX_NESTING || height > MAX_HEIGHT) return true;
    for (const node of children(item.node)) pending.push({ node, nesting, height });
  }
  return false;
}

function isLevel(node: Expr): boolean {
  if (node.kind === "binary") return node.operator !== "&&" && node.operator !== "||";
  if (node.kind === "call") return node.target !== undefined;
  return node.kind === "select" || node.kind === "index" || node.kind === "conditional";
}
