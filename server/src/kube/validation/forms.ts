import { isIP, isIPv6 } from "node:net";
import { isDnsSubdomain, isLabelKey, isLabelValue } from "./names";
import { PartialText } from "./unknown";

/** A syntax that a string must have. */
export interface Form {
  /** Follows "must be". */
  readonly words: string;
  readonly test: (text: string) => boolean;
  /** Whether a string with these known pieces could have the form. Without it, any could. */
  readonly admits?: (pieces: readonly string[]) => boolean;
}

export const breaksForm = (value: unknown, { test, admits }: Form): boolean =>
  typeof value === "string" ? !test(value) : value instanceof PartialText && admits?.(value.pieces) === false;

const matching = (words: string, pattern: RegExp): Form => ({ words, test: (text) => pattern.test(text) });

/** In a name, no hole can be filled more harmlessly than with a letter, or more briefly than with nothing. */
function name(longest: number, characters: string, syntax: RegExp | Form["test"]): Form {
  const test = (text: string) => (syntax instanceof RegExp ? syntax.test(text) : syntax(text));
  return {
    words: `at most ${longest} ${characters}`,
    test: (text) => text.length <= longest && test(text),
    admits: (pieces) => pieces.join("").length <= longest && (test(pieces.join("a")) || test(pieces.join(""))),
  };
}

const ENDS = "and start and end with a letter or a digit";
const LABEL_CHARACTERS = `letters, digits, \`-\`, \`_\` and \`.\`, ${ENDS}`;

export const subdomainOf = (longest: number): Form =>
  name(longest, `lower-case letters, digits, \`-\` and \`.\`, ${ENDS}`, isDnsSubdomain);
export const SUBDOMAIN = subdomainOf(253);
export const DNS_LABEL = name(63, `lower-case letters, digits and \`-\`, ${ENDS}`, /^[a-z\d]([-a-z\d]*[a-z\d])?$/);
export const SERVICE_NAME = name(
  63,
  "lower-case letters, digits and `-`, start with a letter, and end with a letter or a digit",
  /^[a-z]([-a-z\d]*[a-z\d])?$/,
);
export const PORT_NAME = name(
  15,
  `lower-case letters, digits and single \`-\`, hold a letter, ${ENDS}`,
  /^(?=.*[a-z])[a-z\d]+(-[a-z\d]+)*$/,
);
export const HOST = name(253, `lower-case letters, digits, \`-\` and \`.\` after any \`*.\`, ${ENDS}`, (text) =>
  isDnsSubdomain(text.replace(/^\*\./, "")),
);
export const EXTERNAL_NAME: Form = {
  ...name(254, "", (text) => isDnsSubdomain(text.replace(/\.$/, ""))),
  words: SUBDOMAIN.words,
};
export const LABEL_VALUE = name(63, LABEL_CHARACTERS, isLabelValue);
export const QUALIFIED_NAME: Form = {
  words: `at most 63 ${LABEL_CHARACTERS}, after any \`domain/\``,
  test: isLabelKey,
};
export const ANNOTATION_KEY: Form = { ...QUALIFIED_NAME, test: (text) => isLabelKey(text.toLowerCase()) };
export const CONFIG_KEY = name(
  253,
  "letters, digits, `-`, `_` and `.`, and not start with `..`",
  /^(?!\.$|\.\.)[-.\w]+$/,
);
export const VARIABLE_NAME = matching("printable ASCII without `=`", /^[ -<>-~]+$/);
export const HEADER_NAME = matching("letters, digits and `-`", /^[-A-Za-z\d]+$/);
export const PATH_SEGMENT: Form = {
  ...matching("a name without `/` or `%`, other than `.` and `..`", /^(?!\.\.?$)[^/%]*$/),
  admits: (pieces) => !/[/%]/.test(pieces.join("")),
};
export const ABSOLUTE_PATH: Form = {
  ...matching("a path that starts with `/`", /^\//),
  admits: ([first = ""]) => /^(\/|$)/.test(first),
};
export const NO_BACKSTEPS: Form = { words: "a path without `..`", test: (text) => !text.split("/").includes("..") };
export const RELATIVE_PATH: Form = {
  words: "a relative path without `..`",
  test: (text) => !text.startsWith("/") && NO_BACKSTEPS.test(text),
  admits: (pieces) => RELATIVE_PATH.test(pieces.join("a")),
};
export const PERCENTAGE = matching("a number, or a percentage such as `25%`", /^\d+%$/);

export const QUANTITY: Form = {
  words: "a quantity, such as `500m`, `2` or `1Gi`",
  test: (text) => /^(?=.)[-+]?\d*(\.\d*)?([KMGTPE]i|[eE][-+]?\d+|[numkMGTPE])?$/.test(text.trim()),
  admits: (pieces) => pieces.every((piece) => /^[-+\d.eE]*([KMGTPE]?i|[numkMGTPE])?$/.test(piece.trim())),
};

export const BASE64: Form = {
  words: "base64",
  test(text) {
    const joined = text.replace(/[\r\n]/g, "");
    return joined.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(joined);
  },
  admits: (pieces) => /^[A-Za-z\d+/=\r\n]*$/.test(pieces.join("")),
};

/** Kubernetes still takes zeros before an IPv4 address's numbers. */
const ipVersion = (text: string) => (isIPv6(text) ? 6 : isIP(text.replace(/\b0+(?=\d)/g, "")));

export const IP: Form = { words: "an IP address", test: (text) => ipVersion(text) > 0 };
export const CIDR: Form = {
  words: "a CIDR range, such as `10.0.0.0/16`",
  test(text) {
    const [, address = "", length] = /^(.*)\/(\d+)$/.exec(text) ?? [];
    return IP.test(address) && Number(length) <= (address.includes(":") ? 128 : 32);
  },
};

const UUID = matching("a UUID", /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i);
const DAY = String.raw`^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;

/** The values of `format` that the API server tests. Where its test is intricate, ours lets more pass. */
export const FORMATS: ReadonlyMap<string | undefined, Form> = new Map(
  Object.entries({
    byte: BASE64,
    cidr: CIDR,
    date: matching("a date, such as `2030-01-31`", new RegExp(`${DAY}$`)),
    "date-time": matching(
      "a time, such as `2030-01-31T12:00:00Z`",
      new RegExp(String.raw`${DAY}T\d\d?:\d\d:\d\d(.\d+)?(Z|[-+]\d\d:\d\d)`, "i"),
    ),
    duration: matching("a duration, such as `90s`", /^[-+]?0$|\d\.?\s*[nu\u00b5\u03bcmshdw]/i),
    email: matching("an email address", /.@./),
    hostname: matching("a host name", /^[\p{L}\p{S}\d][-.\p{L}\p{S}\d]*$/u),
    ipv4: { words: "an IPv4 address", test: (text) => IP.test(text) && text.includes(".") },
    ipv6: { words: "an IPv6 address", test: (text) => IP.test(text) && text.includes(":") },
    mac: matching("a MAC address", /^[\da-f][-:.\da-f]{11,}$/i),
    uri: matching("a URI", /^([a-z][-+.a-z\d]*:|\/|\*$)/i),
    uuid: UUID,
    uuid3: UUID,
    uuid4: UUID,
    uuid5: UUID,
  } satisfies Record<string, Form>),
);
