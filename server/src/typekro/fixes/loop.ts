import ts from "typescript";
import { applyEdits, insert, replace, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { refsBehind } from "../values/derived";
import type { Frame } from "../values/frame";
import { rangeOf } from "../values/places";
import {
  bare,
  calleeText,
  chainRoot,
  descendants,
  hasLiteralId,
  holdsComments,
  isFunction,
  isInside,
  isNamed,
  isVariable,
  keyText,
  mentions,
  operatorOf,
  resultOf,
  wrapped,
} from "../values/syntax";
import type { Condition, Resource, Run } from "../values/types";
import { isRef } from "../values/values";
import { importing } from "./imports";
import { itemsInCel, optionalItemReads } from "./optional-items";
import { declareField, fieldSource, insertBefore } from "./source";
import { argumentsByName } from "./to-cel";

interface Loop {
  readonly node: ts.Node;
  readonly title: string;
  /** They make it a loop over a list of the spec. */
  readonly edits: readonly TextEdit[];
  readonly listName: string;
  readonly iterator: string | undefined;
}

/** Mends all that keeps TypeKro from lowering a loop: its list, and the name, id and place of each factory's call. */
export function loopFix(condition: Condition, frame: Frame, isKnown: (call: ts.CallExpression) => boolean): Fix[] {
  const { run } = frame;
  if (!run || condition.writtenIn !== run || run.composition.buildStatus) return [];
  const loop = listLoop(condition, run) ?? countedLoop(condition, frame, run);
  if (!loop) return [];
  const { resources } = run.rendering;
  const made = resources.filter(({ conditions }) => conditions.some(({ test }) => test === condition.test));
  const taken = new Set([loop.iterator, ...resources.filter((each) => !made.includes(each)).map(({ id }) => id)]);
  const items = itemsInCel(
    made.flatMap((resource) => optionalItemReads(resource, condition)),
    condition,
  );
  if (!items) return [];
  const edits = [...loop.edits, ...items];
  for (const resource of made) {
    const { node: call, gvk } = resource;
    const id = idEdits(resource, loop, taken);
    const isInline = isInside(call, loop.node);
    if (!id || !gvk || resource.run !== run) return [];
    const renamed = isKnown(call) ? [] : [replace(rangeOf(call.expression), gvk.kind)];
    const alias = isKnown(call) ? [] : aliasEdits(call, gvk.kind, loop.node);
    const own = isInline ? [...id, ...renamed] : inlined(call, [...id, ...renamed], loop.node, frame);
    if (!own || !alias) return [];
    const isNew = (edit: TextEdit) =>
      !edits.some((each) => each.range.start === edit.range.start && each.text === edit.text);
    edits.push(...[...alias, ...own].filter(isNew));
  }
  return unsafeFix(loop.title, edits.length > 0 ? edits : undefined);
}

function listLoop({ test, value, iterator }: Condition, run: Run): Loop | undefined {
  const whole = wrapped(test);
  const { parent } = whole;
  const method = ts.isPropertyAccessExpression(parent) && ts.isCallExpression(parent.parent) ? parent : undefined;
  const source = isRef(value) && !value.faults ? fieldSource(value, test, run) : undefined;
  const isWritten = isNamed(chainRoot(test), run.specName) || ts.isCallExpression(bare(test));
  const node = method?.parent ?? parent;
  if (!isRef(value) || (!method && !ts.isForOfStatement(parent)) || (!source && !isWritten)) return undefined;
  const list = bare(test);
  if (ts.isBinaryExpression(list) && list.right.getText() !== "[]") return undefined;
  const statement = method ? wrapped(node).parent : node;
  const needsTest = !isWritten && value.optional;
  const isAlone = !method || ts.isExpressionStatement(statement);
  if (((needsTest || method?.name.text === "flatMap") && !isAlone) || (needsTest && value.path.length > 1))
    return undefined;
  return {
    node,
    title: "Write the loop so that TypeKro lowers it",
    edits: [
      ...(needsTest ? [insert(statement.getStart(), `if (${source}) `)] : []),
      ...(source && !isWritten ? [replace(rangeOf(whole), source)] : []),
      ...(method?.name.text === "flatMap" ? [replace(rangeOf(method.name), "forEach")] : []),
    ],
    listName: value.path.at(-1) ?? "",
    iterator,
  };
}

/** A count cannot come from the spec, and a list of indexes can. */
function countedLoop({ test, value }: Condition, { machine }: Frame, run: Run): Loop | undefined {
  const [count, ...others] = new Set(refsBehind(value));
  const [name = "", read] = [count?.path.join("."), count?.trail[0]];
  const { spec } = run.rendering;
  const declared = spec.kind === "object" ? spec.fields.get(name)?.source : undefined;
  const file = test.getSourceFile();
  if (!count || count.optional || others.length > 0 || declared?.node.getSourceFile() !== file || run.outer)
    return undefined;
  const isReadElsewhere = [...machine.values].some(
    ([node, each]) => isRef(each) && !each.resource && each.path.join(".") === name && bare(node) !== read,
  );
  const listName = isReadElsewhere ? `${name}Indexes` : name;
  const type = "'number.integer[]'";
  const declaration = isReadElsewhere
    ? declareField(spec, listName, type, file)
    : replace(rangeOf(declared.node), type);
  const head = countedHead(test, `${run.specName}.${listName}`, (node) => machine.values.get(node)?.kind === "ref");
  if (!declaration || !head || !run.specName) return undefined;
  const title = `Loop over a list of indexes, ${code(`spec.${listName}`)}`;
  return { ...head, title, edits: [declaration, head.edit], listName };
}

/** For `for (let i = 0; i < n; i++)` and `Array.from({ length: n }, (_, i) => …)`. */
function countedHead(test: ts.Node, list: string, isField: (node: ts.Node) => boolean) {
  const node = test.parent;
  if (ts.isForStatement(node) && ts.isBinaryExpression(test) && isField(test.right) && node.incrementor) {
    const { initializer } = node;
    const name =
      initializer && ts.isVariableDeclarationList(initializer) && initializer.declarations[0]?.name.getText();
    if (!name || !/^<=?$/.test(operatorOf(test) ?? "") || !isNamed(test.left, name)) return undefined;
    const edit = replace({ start: initializer.getStart(), end: node.incrementor.end }, `const ${name} of ${list}`);
    return { node, edit, iterator: name };
  }
  const callback = ts.isCallExpression(node) && calleeText(node) === "from" ? node.arguments[1] : undefined;
  const index = callback && ts.isArrowFunction(callback) && callback.parameters.length === 2 && callback.parameters[1];
  if (!index) return undefined;
  const edit = replace({ start: node.getStart(), end: index.getStart() }, `${list}.map((`);
  return { node, edit, iterator: index.name.getText() };
}

/** One id stands for the whole collection. */
function idEdits(
  { node, gvk, id }: Resource,
  { listName }: Loop,
  taken: Set<string | undefined>,
): TextEdit[] | undefined {
  const config = node.arguments[0] && bare(node.arguments[0]);
  const properties = config && ts.isObjectLiteralExpression(config) ? [...config.properties] : [];
  const [first] = properties;
  if (hasLiteralId(node)) return [];
  if (!first) return undefined;
  const own = properties.find(({ name }) => name && keyText(name) === "id");
  const stem =
    own &&
    descendants(own)
      .find(ts.isTemplateHead)
      ?.text.replace(/[^a-zA-Z\d]+$/, "");
  const chosen = [stem, own && id, `${listName}${gvk?.kind}`].find(
    (each) => each && /^[a-z][a-zA-Z\d]*$/.test(each) && !taken.has(each),
  );
  taken.add(chosen);
  if (!chosen) return undefined;
  return [own ? replace(rangeOf(own), `id: '${chosen}'`) : insertBefore(first, `id: '${chosen}',`)];
}

/** TypeKro takes the name of a kind for that of its factory. */
function aliasEdits(call: ts.CallExpression, kind: string, loop: ts.Node): TextEdit[] | undefined {
  const file = loop.getSourceFile();
  const declaration = `const ${kind} = ${call.expression.getText()};`;
  const uses = (node: ts.Node) => descendants(node).some((each) => isVariable(each) && each.text === kind);
  const holders = [file, ...descendants(loop).filter(ts.isBlock).slice(0, 1)];
  const first = holders.find((each) => !uses(each))?.statements.find((each) => !ts.isImportDeclaration(each));
  return first && call.getSourceFile() === file ? [insertBefore(first, declaration)] : undefined;
}

/** Puts the factory's call, with `edits`, in place of the call of the helper that does nothing else. */
function inlined(
  call: ts.CallExpression,
  edits: TextEdit[],
  loop: ts.Node,
  { machine }: Frame,
): TextEdit[] | undefined {
  const helper = ts.findAncestor(call, isFunction);
  const sites = descendants(loop)
    .filter(ts.isCallExpression)
    .filter(({ expression }) => {
      const callee = machine.values.get(expression);
      return callee?.kind === "function" && callee.node === helper;
    });
  const [site] = sites;
  if (!helper?.body || !site || sites.length > 1 || holdsComments(site)) return undefined;
  const [only, ...others] = ts.isBlock(helper.body) ? helper.body.statements : [];
  const body =
    resultOf(helper) ?? (only && others.length === 0 && ts.isExpressionStatement(only) ? only.expression : undefined);
  const args = argumentsByName(helper, site);
  if (!body || !args || descendants(body).some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword)) return undefined;
  const file = loop.getSourceFile();
  const imports: TextEdit[] = [];
  const all = [...edits];
  for (const name of descendants(body).filter(isVariable)) {
    if (edits.some(({ range }) => range.start <= name.getStart() && name.end <= range.end)) continue;
    const [argument, value] = [args.get(name.text), machine.values.get(name)];
    let text = argument && (ts.isLeftHandSideExpression(argument) ? argument.getText() : `(${argument.getText()})`);
    if (!argument && call.getSourceFile() !== file) {
      if (value?.kind !== "api" || value.owner !== "typekro") return undefined;
      const [prefix = "", exported] = value.name.split(".");
      const { local, edits } = exported ? importing(exported, file, `typekro/${prefix}`) : importing(prefix, file);
      if (edits.length > 0 && mentions(file, local)) return undefined;
      if (!imports.some((each) => each.text === edits[0]?.text)) imports.push(...edits);
      text = local;
    }
    if (!text || text === name.text) continue;
    all.push(replace(rangeOf(name), ts.isShorthandPropertyAssignment(name.parent) ? `${name.text}: ${text}` : text));
  }
  const { text } = body.getSourceFile();
  return [...imports, replace(rangeOf(site), applyEdits(text.slice(0, body.end), all).slice(body.getStart()))];
}
