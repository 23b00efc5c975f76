import { emptyAt, type Range, span } from "../text/range";
import type { BinaryOperator, Expr, Name } from "./ast";
import type { Token } from "./lexer";
import { isTooDeep, isTooLong, MAX_EXPRESSION_LENGTH, MAX_NESTING } from "./limits";
import { numberOf, quotedOf } from "./literals";
import { type ParseError, TokenStream } from "./token-stream";
import {
  ADVICE,
  FOREIGN_OPERATORS,
  FOREIGN_PREFIXES,
  isBinaryOperator,
  PRECEDENCE,
  RESERVED_WORDS,
} from "./vocabulary";

export interface Parsed {
  readonly root: Expr;
  readonly errors: readonly ParseError[];
}

/** Always gives a tree. Past a limit it is a single `missing` node. */
export function parse(text: string): Parsed {
  const whole = { start: 0, end: text.length };
  const refuse = (message: string): Parsed => ({ root: missing(whole), errors: [{ range: whole, message }] });
  if (isTooLong(text))
    return refuse(`This expression is longer than CEL's limit of ${MAX_EXPRESSION_LENGTH} characters.`);
  const tokens = new TokenStream(text);
  if (tokens.atEnd) return refuse("The expression is empty.");
  const parser = new Parser(tokens);
  const root = parser.expression();
  if (!tokens.atEnd) tokens.unexpected("an operator");
  if (parser.overflowed || (text.length > MAX_NESTING && isTooDeep(root))) {
    return refuse(`This expression is nested or chained deeper than CEL's limit of ${MAX_NESTING} levels.`);
  }
  return { root, errors: tokens.errors };
}

const missing = ({ start, end }: Range): Expr => ({ kind: "missing", start, end });
const nameOf = ({ text, start, end }: Token): Name => ({ text, start, end });
const isSigned = (token: Token) => token.kind === "int" || token.kind === "double";
const startsValue = (token: Token) => token.kind !== "symbol" && token.kind !== "invalid" && token.text !== "in";

class Parser {
  overflowed = false;
  #depth = 0;
  /** The depth of the conditional whose first branch is being read. */
  #awaitsColon = 0;

  constructor(private readonly tokens: TokenStream) {}

  expression(): Expr {
    return this.#nested(() => {
      const test = this.#logical("||");
      if (!this.tokens.take("?")) return this.tokens.peek().text === "??" ? this.#coalescing(test) : test;
      const outer = this.#awaitsColon;
      this.#awaitsColon = this.#depth;
      const whenTrue = this.#logical("||");
      this.#awaitsColon = outer;
      const whenFalse = this.#otherwise();
      return { kind: "conditional", test, whenTrue, whenFalse, start: test.start, end: whenFalse.end };
    });
  }

  #nested(read: () => Expr): Expr {
    if (this.#depth >= MAX_NESTING) {
      this.overflowed = true;
      while (!this.tokens.atEnd) this.tokens.next();
      return missing(this.tokens.gap);
    }
    this.#depth++;
    const node = read();
    this.#depth--;
    return node;
  }

  #otherwise(): Expr {
    const { tokens } = this;
    if (tokens.take(":")) return this.expression();
    if (tokens.peek().text === "??") tokens.failForGood(tokens.peek(), ADVICE.coalesce);
    else if (tokens.peek().text === "?")
      tokens.failForGood(tokens.peek(), "A conditional between `?` and `:` needs parentheses.");
    else tokens.unexpected("`:` and the value for when the test is false");
    return missing(emptyAt(tokens.peek().start));
  }

  #coalescing(left: Expr): Expr {
    this.tokens.note(this.tokens.next(), ADVICE.coalesce);
    return missing(span(left, this.expression()));
  }

  /** CEL sets no limit on a run of `&&` or `||`, so its tree is balanced to keep it shallow. */
  #logical(operator: "&&" | "||"): Expr {
    const term = () => (operator === "||" ? this.#logical("&&") : this.#binary(PRECEDENCE["=="]));
    const first = term();
    const links: Link[] = [];
    while (this.#operator() === operator) links.push({ operatorRange: this.#takeOperator(), right: term() });
    return balance(operator, first, links);
  }

  #binary(weakest: number): Expr {
    let left = this.#unary();
    for (let operator = this.#operator(); operator && PRECEDENCE[operator] >= weakest; operator = this.#operator()) {
      const operatorRange = this.#takeOperator();
      const right = this.#binary(PRECEDENCE[operator] + 1);
      left = { kind: "binary", operator, operatorRange, left, right, start: left.start, end: right.end };
    }
    return left;
  }

  #operator(): BinaryOperator | undefined {
    const { text } = this.tokens.peek();
    return isBinaryOperator(text) ? text : FOREIGN_OPERATORS.get(text);
  }

  #takeOperator(): Range {
    const token = this.tokens.next();
    const meant = FOREIGN_OPERATORS.get(token.text);
    if (meant) this.tokens.note(token, `CEL has no \`${token.text}\`. Write \`${meant}\`.`);
    return span(token);
  }

  /** A run of one sign becomes one node if its length is odd, and two if it is even. */
  #unary(): Expr {
    const { tokens } = this;
    const { text: operator, start } = tokens.peek();
    if (operator !== "!" && (operator !== "-" || isSigned(tokens.peek(1)))) return this.#member();
    let count = 0;
    let last = start;
    for (; tokens.peek().text === operator; count++) last = tokens.next().start;
    const inner = this.#member();
    const { end } = inner;
    const operand: Expr = count % 2 ? inner : { kind: "unary", operator, operand: inner, start: last, end };
    return { kind: "unary", operator, operand, start, end };
  }

  #member(): Expr {
    const { tokens } = this;
    let node = this.#primary();
    for (;;) {
      const token = tokens.peek();
      const typeName = token.text === "{" && dottedName(node);
      if (tokens.take(".")) node = this.#selection(node, tokens.take("?") !== undefined);
      else if (token.text === "[") node = this.#index(node);
      else if (typeName) node = this.#message({ text: typeName, start: node.start, end: node.end });
      else if (this.#atOptionalChain()) {
        tokens.note(span(tokens.next(), tokens.next()), ADVICE.optionalChain);
        node = tokens.peek().text === "[" ? this.#index(node) : this.#selection(node, false);
      } else return node;
    }
  }

  /** `a?.b : c` is CEL, with a name that starts with a dot. */
  #atOptionalChain(): boolean {
    const [mark, dot] = [this.tokens.peek(), this.tokens.peek(1)];
    if (mark.text !== "?" || dot.text !== "." || mark.end !== dot.start) return false;
    return this.#awaitsColon === this.#depth || !this.tokens.colonFollows();
  }

  #selection(operand: Expr, optional: boolean): Expr {
    const callable = this.tokens.peek().kind === "name";
    const field = this.#fieldName();
    if (!callable || this.tokens.peek().text !== "(") {
      return { kind: "select", operand, field, optional, start: operand.start, end: field.end };
    }
    if (optional) this.tokens.note(field, "`.?` selects a field and cannot call a function. Write `.`.");
    const { content: args, end } = this.#arguments();
    return { kind: "call", target: operand, name: field, args, start: operand.start, end };
  }

  #fieldName(): Name {
    const { tokens } = this;
    const token = tokens.peek();
    if (token.kind === "name") return nameOf(tokens.next());
    if (token.kind === "backticks") {
      tokens.fail(token, ADVICE.backtickField);
      return { ...nameOf(tokens.next()), text: "" };
    }
    if (token.kind === "keyword" && tokens.previous?.end === token.start) {
      tokens.note(
        token,
        `\`${token.text}\` is a keyword and cannot name a field. For a map key, write \`["${token.text}"]\`.`,
      );
      return { ...nameOf(tokens.next()), text: "" };
    }
    tokens.fail(tokens.previous ?? token, "Expected a field name after this.");
    return { text: "", ...emptyAt(tokens.gap.start) };
  }

  #index(operand: Expr): Expr {
    const { content, end } = this.tokens.bracketed(() => this.#element());
    return { kind: "index", operand, index: content.value, optional: content.optional, start: operand.start, end };
  }

  #primary(): Expr {
    const { tokens } = this;
    const token = tokens.peek();
    const { start } = token;
    if (token.kind === "name") return this.#named(nameOf(tokens.next()));
    if (startsValue(token)) return this.#literal(tokens.next());
    if (token.text === "-" && isSigned(tokens.peek(1))) {
      tokens.next();
      const number = tokens.next();
      return { kind: "literal", ...numberOf(number, true, tokens.note), start, end: number.end };
    }
    if (token.text === "." && tokens.peek(1).kind === "name") {
      tokens.next();
      const { text, end } = tokens.next();
      return this.#named({ text: `.${text}`, start, end });
    }
    if (token.text === "(") {
      const { content: inner, end } = tokens.bracketed(() => this.expression());
      return { kind: "group", inner, start, end };
    }
    if (token.text === "[") {
      const { content: elements, end } = this.#items(() => this.#element());
      return { kind: "list", elements, start, end };
    }
    if (token.text === "{") {
      const { content: entries, end } = this.#items(() => {
        const { value: key, optional } = this.#element();
        return { key, optional, value: this.#entryValue() };
      });
      return { kind: "map", entries, start, end };
    }
    tokens.unexpected("a value");
    return missing(tokens.gap);
  }

  #literal(token: Token): Expr {
    const { tokens } = this;
    const { kind, text, start, end } = token;
    if (kind === "backticks") {
      tokens.failForGood(token, ADVICE.backtickString);
      return missing(token);
    }
    if (token.body?.end === end) tokens.failForGood(token, "This string has no closing quote.");
    if (token.body) return { kind: "literal", ...quotedOf(token, tokens.note), start, end };
    if (text === "null") return { kind: "literal", type: "null", value: null, start, end };
    if (kind === "keyword") return { kind: "literal", type: "bool", value: text === "true", start, end };
    return { kind: "literal", ...numberOf(token, false, tokens.note), start, end };
  }

  #named(name: Name): Expr {
    const { tokens } = this;
    const advice = FOREIGN_PREFIXES.get(name.text);
    if (advice && startsValue(tokens.peek())) {
      tokens.fail(name, advice);
      return missing(
        span(
          name,
          this.#nested(() => this.#unary()),
        ),
      );
    }
    const reserved = RESERVED_WORDS.has(name.text.replace(".", ""));
    if (reserved) tokens.fail(name, `\`${name.text}\` is a reserved word in CEL and cannot be used as a name.`);
    if (tokens.peek().text !== "(") {
      return reserved ? missing(name) : { kind: "ident", name: name.text, start: name.start, end: name.end };
    }
    const { content: args, end } = this.#arguments();
    return reserved ? missing({ start: name.start, end }) : { kind: "call", name, args, start: name.start, end };
  }

  #message(typeName: Name): Expr {
    const { content: fields, end } = this.#items(() => ({
      optional: this.tokens.take("?") !== undefined,
      name: this.#fieldName(),
      value: this.#entryValue(),
    }));
    return { kind: "message", typeName, fields, start: typeName.start, end };
  }

  #element(): { optional: boolean; value: Expr } {
    return { optional: this.tokens.take("?") !== undefined, value: this.expression() };
  }

  #entryValue(): Expr {
    if (this.tokens.take(":")) return this.expression();
    this.tokens.unexpected("`:` and a value");
    return missing(this.tokens.gap);
  }

  /** The content of a literal, which may end with a comma or be nothing but one. */
  #items<T>(item: () => T): { content: T[]; end: number } {
    const { tokens } = this;
    return tokens.bracketed((closer) => {
      const items: T[] = [];
      if (tokens.peek(1).text === closer) tokens.take(",");
      while (tokens.peek().text !== closer) {
        const first = tokens.peek();
        items.push(item());
        if (tokens.peek() === first && first.text !== ",") break;
        if (!this.#comma()) break;
      }
      return items;
    });
  }

  #arguments(): { content: Expr[]; end: number } {
    return this.tokens.bracketed((closer) => {
      const args: Expr[] = [];
      if (this.tokens.peek().text === closer) return args;
      do {
        this.#arrowParameters(args);
        args.push(this.expression());
      } while (this.#comma());
      return args;
    });
  }

  /** Reads `x =>` and `(k, v) =>` as the macro variables that they were meant to be. */
  #arrowParameters(args: Expr[]): void {
    const { tokens } = this;
    let length = 1;
    if (tokens.peek().text === "(") {
      while (tokens.peek(length).kind === "name" || tokens.peek(length).text === ",") length++;
      length++;
    }
    if (tokens.peek(length).text !== "=>") return;
    for (; length > 0; length--) {
      const { kind, text, start, end } = tokens.next();
      if (kind === "name") args.push({ kind: "ident", name: text, start, end });
    }
    tokens.note(tokens.next(), ADVICE.arrow);
  }

  /** Takes a comma, or supposes one where another value follows. */
  #comma(): boolean {
    if (this.tokens.take(",")) return true;
    if (!startsValue(this.tokens.peek())) return false;
    this.tokens.unexpected("`,` or an operator");
    return true;
  }
}

interface Link {
  readonly operatorRange: Range;
  readonly right: Expr;
}

function balance(operator: BinaryOperator, first: Expr, links: readonly Link[]): Expr {
  const middle = links.length >> 1;
  const link = links[middle];
  if (!link) return first;
  const left = balance(operator, first, links.slice(0, middle));
  const right = balance(operator, link.right, links.slice(middle + 1));
  return {
    kind: "binary",
    operator,
    operatorRange: link.operatorRange,
    left,
    right,
    start: left.start,
    end: right.end,
  };
}

function dottedName(node: Expr): string | undefined {
  let suffix = "";
  let at = node;
  for (; at.kind === "select" && !at.optional; at = at.operand) suffix = `.${at.field.text}${suffix}`;
  return at.kind === "ident" ? at.name + suffix : undefined;
}
