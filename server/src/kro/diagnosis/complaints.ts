// kro says why an instance is not ready only in a condition's message. These are the forms that it writes there
// (pkg/controller/instance, pkg/runtime), and those of the API server that it passes on.

/** One of the errors in a message. */
export interface Complaint {
  /** Without the words that kro wraps it in. */
  readonly text: string;
  /** The resource at fault. Of a resource that waits for another, it is that other. */
  readonly id: string | undefined;
  /** As the author wrote it, without `${` and `}` unless it is part of a string. */
  readonly expression: string | undefined;
  /** Which member of a collection. */
  readonly item: number | undefined;
  readonly object: ObjectHint | undefined;
  /** kro was deleting the object, for a prune or with the instance. */
  readonly deleting: boolean;
}

/** `type` is a kind or its plural, in any case and without its group. */
export interface ObjectHint {
  readonly type?: string;
  readonly name?: string | undefined;
}

const WRAPPERS =
  /^((resource reconciliation failed|apply results contain errors|waiting for unresolved resource|resource error|awaiting resource readiness|deletion blocked|prune failed|delete \S*\/\S+|gvr "[^"]*"|collection item \d+): )+/;

/** kro joins errors with line breaks, but a refusal may have lines of its own. */
const NEXT_ERROR =
  /\n(?=waiting for |node "|collection item |readyWhen |resource belongs to |admission webhook |Internal error |failed to |the server |[\w.-]+ (?:"[^"\n]*" (?:is |not found)|in version "))|(?<=^(?:.*: )?waiting for .*)\n/m;

const GO_STRING = /"(?:[^"\\]|\\.)*"/.source;
const EXPRESSION = new RegExp(
  `\\b(?:eval|convert|expression:?|includeWhen|readyWhen|to false:|condition) (${GO_STRING})`,
);
const RESOURCE_ID =
  /\b(?:node|reference|collection|dependency|resource) "(\w+)"(?! in API| for node| is invalid| is forbidden)|(?:for resource|for collection|external collection|selector for|resourceID:) (\w+)/g;

const OBJECT_HINTS = [
  /(?<type>[A-Za-z0-9]+)(?:\.[\w.-]+)? "(?<name>[^"]*)" (?:is invalid|is forbidden|already exists)/,
  /(?:typed patch object|to proper version|typed live object) \((?:[^/;]*\/)?(?<name>[^;]*); [^)]*Kind=(?<type>\w+)\)/,
  /ApplySet: (?:\S*\/)?(?<name>\S+) \([^)]*Kind=(?<type>\w+)\)/,
  /cannot \w+ resource "(?<type>\w+)/,
  /(?<type>\w+) in version "[^"]*" cannot be handled/,
  /Kind=(?<type>\w+)/,
  /no matches for kind "(?<type>\w+)"/,
];

/** Go's `%q` is JSON, but for escapes that an expression hardly has. */
export function unquoted(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return literal.slice(1, -1);
  }
}

export function complaintOf(line: string): Complaint {
  const text = line.replace(WRAPPERS, "");
  const [, literal] = EXPRESSION.exec(text) ?? [];
  const [, item] = /collection item (\d+): |\(item (\d+)\)/.exec(line)?.filter(Boolean) ?? [];
  const named = [...text.matchAll(RESOURCE_ID)];
  const [, quotedId, bareId] = (text.includes("resourceID: ") ? named[0] : named.at(-1)) ?? [];
  const { type, name } = OBJECT_HINTS.map((hint) => hint.exec(text)?.groups).find(Boolean) ?? {};
  const [, deleted] = /(?:prune failed|deletion blocked): delete [^/\s]*\/(\S+): /.exec(line) ?? [];
  return {
    text,
    id: quotedId ?? bareId,
    expression: literal && unquoted(literal),
    item: item === undefined ? undefined : Number(item),
    object: type ? { type, name: name ?? deleted } : deleted ? { name: deleted } : undefined,
    deleting: deleted !== undefined,
  };
}

export const complaintsIn = (message: string): Complaint[] =>
  message.split(NEXT_ERROR).filter(Boolean).map(complaintOf);

export const isRefusal = (text: string): boolean =>
  /" is (invalid|forbidden)|denied (the )?request|failed calling webhook|typed patch object|to proper version|cannot be handled as|^namespaces "[^"]*" not found|too large/i.test(
    text,
  );

export interface Denial {
  readonly user: string;
  /** The rest of a sentence that starts "may not". */
  readonly action: string;
}

/** RBAC's refusal, as against an admission plugin's, which is "forbidden" too. */
export function denialIn(text: string): Denial | undefined {
  const [, user, verb, resource, group, namespace] =
    /User "([^"]*)" cannot (\w+) resource "([^"]*)" in API group "([^"]*)"(?: in the namespace "([^"]*)")?/.exec(
      text,
    ) ?? [];
  if (user !== undefined) {
    const where = namespace ? `in namespace \`${namespace}\`` : "across the cluster";
    return { user, action: `${verb} \`${resource}${group && `.${group}`}\` ${where}` };
  }
  const [, granter, rules = ""] =
    /user "([^"]*)" .*attempting to grant RBAC permissions not currently held:(.*)/s.exec(text) ?? [];
  return granter === undefined
    ? undefined
    : { user: granter, action: `grant what it does not hold itself: ${rules.replace(/\s+/g, " ").trim()}` };
}

/** A field that the API server names, with the value that it quotes. */
export interface NamedField {
  readonly path: string;
  readonly value: string | undefined;
}

const PATH = /[A-Za-z_][\w-]*(?:\.[\w/-]+|\[[^\]]*\])*/.source;
const FIELD_ERROR = new RegExp(
  `(?:: \\[?|, )\\.?(${PATH}): (?:(?:Invalid|Unsupported|Duplicate) value|Not found|Required value|Forbidden|Too long|Too many|field not declared|expected |duplicate entries|element \\d)(?:: (${GO_STRING}))?`,
  "g",
);
/** How a webhook, a policy or Go's decoder may name one in its own words. */
const MENTION = /(?:Go struct field \w*\.|[\s'"`(.])((?:spec|metadata|data)(?:\.[\w-]+|\[\d+\])+)/g;

export function fieldsNamedIn(text: string): NamedField[] {
  const errors = [...text.matchAll(FIELD_ERROR)];
  const found = errors.length > 0 ? errors : [...text.matchAll(MENTION)];
  return found.map(([, path = "", literal]) => ({ path, value: literal && unquoted(literal) }));
}

/** A refusal without the object's name, and without the dump of a whole spec that would crowd out the reason. */
export const reasonOf = (text: string): string =>
  text
    .replace(/^\S+ "[^"]*" is (invalid|forbidden): /, "")
    .replace(/^failed to (?:create typed patch|convert new) object \([^)]*\)(?: to proper version)?: /, "")
    .replace(/Invalid value: \{.{200,}\}: /, "")
    .replace(/\n@@ .*/s, "");

/** What is left when nothing that may quote a value is. */
export const withoutValues = (text: string): string =>
  text.replace(
    /((?:(?:Invalid|Unsupported|Duplicate) value|Not found)(?=:)|denied (?:the )?request|, got).*/s,
    "$1: (secret)",
  );
