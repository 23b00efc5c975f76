import type { Library } from "../environment";
import {
  BOOL,
  DOUBLE,
  DURATION,
  INT,
  listOf,
  mapOf,
  ORDERED_TYPES,
  optionalOf,
  STRING,
  type Type,
  UINT,
} from "../types";
import { declareFunction, on, opaque, T, takes } from "./declare";
import { constantArgument, patternFault } from "./validators";

export const URL_TYPE = opaque("kubernetes.URL");
export const QUANTITY = opaque("kubernetes.Quantity");
export const IP = opaque("net.IP");
export const CIDR = opaque("net.CIDR");
export const SEMVER = opaque("kubernetes.Semver");
const FORMAT = opaque("kubernetes.NamedFormat");

const STRINGS = listOf(STRING);
const fromText = (name: string, result: Type, doc: string) =>
  declareFunction(name, doc, takes({ text: STRING }, result));
const getter = (receiver: Type, name: string, result: Type, doc: string) =>
  declareFunction(name, doc, on(receiver, {}, result));
const reducing = (type: Type) => on(listOf(type), {}, type);

const comparisons = (type: Type) => [
  declareFunction(
    "compareTo",
    "-1, 0 or 1 as this is less than, equal to or greater than the other.",
    on(type, { other: type }, INT),
  ),
  declareFunction("isLessThan", "Whether this is less than the other.", on(type, { other: type }, BOOL)),
  declareFunction("isGreaterThan", "Whether this is greater than the other.", on(type, { other: type }, BOOL)),
];

export const kubernetesLists: Library = {
  declarations: [
    declareFunction(
      "isSorted",
      "Whether the elements are in ascending order.",
      ...ORDERED_TYPES.map((type) => on(listOf(type), {}, BOOL)),
    ),
    declareFunction("sum", "The total of the elements.", ...[INT, UINT, DOUBLE, DURATION].map(reducing)),
    declareFunction("min", "The least element. An empty list is an error.", ...ORDERED_TYPES.map(reducing)),
    declareFunction("max", "The greatest element. An empty list is an error.", ...ORDERED_TYPES.map(reducing)),
    declareFunction("indexOf", "The index of the first equal element, or -1.", on(listOf(T), { element: T }, INT)),
    declareFunction("lastIndexOf", "The index of the last equal element, or -1.", on(listOf(T), { element: T }, INT)),
  ],
};

export const regex: Library = {
  declarations: [
    declareFunction(
      "find",
      "The first match of an RE2 pattern, or an empty string.",
      on(STRING, { pattern: STRING }, STRING),
    ),
    declareFunction(
      "findAll",
      "Every match of an RE2 pattern, or only the first few.",
      on(STRING, { pattern: STRING }, STRINGS),
      on(STRING, { pattern: STRING, limit: INT }, STRINGS),
    ),
  ],
  validators: { find: constantArgument(0, patternFault), findAll: constantArgument(0, patternFault) },
};

export const urls: Library = {
  declarations: [
    fromText("url", URL_TYPE, "Reads an absolute URL or an absolute path."),
    fromText("isURL", BOOL, "Whether the text is an absolute URL or an absolute path."),
    getter(URL_TYPE, "getScheme", STRING, "The scheme, such as `https`, or an empty string."),
    getter(URL_TYPE, "getHost", STRING, "The host with its port."),
    getter(URL_TYPE, "getHostname", STRING, "The host without its port, or an IPv6 address without its brackets."),
    getter(URL_TYPE, "getPort", STRING, "The port, or an empty string."),
    getter(URL_TYPE, "getEscapedPath", STRING, "The path, percent-encoded."),
    getter(URL_TYPE, "getQuery", mapOf(STRING, STRINGS), "The decoded values of each query parameter."),
  ],
};

const arithmetic = [QUANTITY, INT].map((other) => on(QUANTITY, { other }, QUANTITY));

export const quantity: Library = {
  declarations: [
    fromText("quantity", QUANTITY, "Reads a Kubernetes quantity, such as `500m` or `2Gi`."),
    fromText("isQuantity", BOOL, "Whether the text is a Kubernetes quantity."),
    declareFunction(
      "sign",
      "-1, 0 or 1 as the quantity is negative, zero or positive.",
      takes({ quantity: QUANTITY }, INT),
    ),
    getter(QUANTITY, "isInteger", BOOL, "Whether `asInteger` would succeed."),
    getter(QUANTITY, "asInteger", INT, "The quantity as an int. A fraction or an overflow is an error."),
    getter(QUANTITY, "asApproximateFloat", DOUBLE, "The quantity as a double, which may lose precision."),
    declareFunction("add", "The sum, as a quantity.", ...arithmetic),
    declareFunction("sub", "The difference, as a quantity.", ...arithmetic),
    ...comparisons(QUANTITY),
  ],
};

export const ip: Library = {
  declarations: [
    fromText("ip", IP, "Reads an IPv4 or IPv6 address."),
    fromText("isIP", BOOL, "Whether the text is an IPv4 or IPv6 address."),
    fromText("ip.isCanonical", BOOL, "Whether the address is written in its one canonical form."),
    getter(IP, "family", INT, "4 or 6."),
    getter(IP, "isUnspecified", BOOL, "Whether this is `0.0.0.0` or `::`."),
    getter(IP, "isLoopback", BOOL, "Whether this is a loopback address."),
    getter(IP, "isLinkLocalMulticast", BOOL, "Whether this is a link-local multicast address."),
    getter(IP, "isLinkLocalUnicast", BOOL, "Whether this is a link-local unicast address."),
    getter(IP, "isGlobalUnicast", BOOL, "Whether this is an ordinary unicast address, private ones included."),
    declareFunction("string", "The address in its canonical form.", takes({ value: IP }, STRING)),
  ],
};

export const cidr: Library = {
  declarations: [
    fromText("cidr", CIDR, "Reads a range of addresses, such as `10.0.0.0/8`."),
    fromText("isCIDR", BOOL, "Whether the text is an address with a prefix length."),
    declareFunction(
      "containsIP",
      "Whether the address lies in the range.",
      ...[STRING, IP].map((address) => on(CIDR, { address }, BOOL)),
    ),
    declareFunction(
      "containsCIDR",
      "Whether the other range lies wholly in this one.",
      ...[STRING, CIDR].map((other) => on(CIDR, { other }, BOOL)),
    ),
    getter(CIDR, "ip", IP, "The address before the slash."),
    getter(CIDR, "prefixLength", INT, "The number after the slash."),
    getter(CIDR, "masked", CIDR, "The range with the bits beyond its prefix cleared."),
    declareFunction("string", "The range in its canonical form.", takes({ value: CIDR }, STRING)),
  ],
};

export const semver: Library = {
  declarations: [
    fromText("semver", SEMVER, "Reads a semantic version, such as `1.2.3`, with no leading `v`."),
    fromText("isSemver", BOOL, "Whether the text is a semantic version."),
    getter(SEMVER, "major", INT, "The version's first number."),
    getter(SEMVER, "minor", INT, "The version's second number."),
    getter(SEMVER, "patch", INT, "The version's third number."),
    ...comparisons(SEMVER),
  ],
};

const normalizing = { text: STRING, normalize: BOOL };

/** What version 1 of the library adds. */
export const semverNormalizing: Library = {
  declarations: [
    declareFunction(
      "semver",
      "Reads a version, and may first put right one such as `v1.2`.",
      takes(normalizing, SEMVER),
    ),
    declareFunction("isSemver", "Whether the text is a version, or can be put right as one.", takes(normalizing, BOOL)),
  ],
};

const FORMAT_NAMES = [
  ...["dns1123Label", "dns1123Subdomain", "dns1035Label"].flatMap((name) => [name, `${name}Prefix`]),
  ...["qualifiedName", "labelValue", "uri", "uuid", "byte", "date", "datetime"],
];

export const formats: Library = {
  declarations: [
    ...FORMAT_NAMES.map((name) => declareFunction(`format.${name}`, `The ${name} format.`, takes({}, FORMAT))),
    declareFunction(
      "format.named",
      "The format of this name, if there is one.",
      takes({ name: STRING }, optionalOf(FORMAT)),
    ),
    declareFunction(
      "validate",
      "What is wrong with the text, or an empty optional.",
      on(FORMAT, { text: STRING }, optionalOf(STRINGS)),
    ),
  ],
};
