import { code } from "../../../text/words";
import * as forms from "../forms";
import { type Place, unique } from "../place";
import { surelyDiffer } from "../unknown";
import { amountOf, notNegative, port } from "./numbers";

const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"];

/** `volumes` are the lists whose items it may mount. */
export function container(place: Place, volumes: readonly Place[], { isInit = false } = {}): void {
  place.require("name", "image");
  place.at("name").is(forms.DNS_LABEL);
  const ports = place.at("ports").items;
  for (const each of ports) {
    each.at("name").is(forms.PORT_NAME);
    port(each.at("containerPort"));
    port(each.at("hostPort"), { optional: true });
  }
  unique(ports, "name");
  place.at("env").items.forEach(variable);
  for (const source of place.at("envFrom").items) {
    source.exactlyOne(["configMapRef", "secretRef"]);
    source.at("prefix").is(forms.VARIABLE_NAME);
    for (const reference of [source.at("configMapRef"), source.at("secretRef")]) {
      reference.require("name");
      // The API server takes this name for a prefix, which may end in a dash.
      if (!reference.at("name").text?.endsWith("-")) reference.at("name").is(forms.SUBDOMAIN);
    }
  }
  for (const each of place.at("volumeMounts").items) mount(each, volumes);
  resources(place.at("resources"));
  for (const name of PROBES) probe(place.at(name));
  for (const hook of place.at("lifecycle").members) if (hook.step !== "stopSignal") handler(hook, "sleep");
  if (isInit && place.at("restartPolicy").absent) {
    for (const name of [...PROBES, "lifecycle"])
      place.at(name).forbid("in an init container without `restartPolicy: Always`");
  }
  const context = place.at("securityContext");
  securityContext(context);
  const [escalation, privileged] = [context.at("allowPrivilegeEscalation"), context.at("privileged")];
  if (escalation.value === false && privileged.value === true)
    escalation.conflict("may not be false in a privileged container", privileged);
}

function variable(place: Place): void {
  const source = place.at("valueFrom");
  place.at("name").is(forms.VARIABLE_NAME);
  if (source.absent) return;
  if (place.at("value").given) source.forbid("beside `value`", place.at("value"));
  source.exactlyOne(["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"]);
  for (const reference of [source.at("configMapKeyRef"), source.at("secretKeyRef")]) {
    reference.require("name", "key");
    reference.at("name").is(forms.SUBDOMAIN);
    reference.at("key").is(forms.CONFIG_KEY);
  }
  const field = source.at("fieldRef", "fieldPath");
  if (!/^metadata\.(labels|annotations)\['.*'\]$|^spec\.host$/.test(field.text ?? "")) field.isOneOf(...POD_FIELDS);
  source.at("fieldRef", "apiVersion").isOneOf("v1");
  const resource = source.at("resourceFieldRef", "resource");
  if (!resource.text?.includes(".hugepages-")) {
    resource.isOneOf(...["limits", "requests"].flatMap((bound) => RESOURCES.map((name) => `${bound}.${name}`)));
  }
}

const POD_FIELDS = [
  ...["name", "namespace", "uid"].map((name) => `metadata.${name}`),
  ...["nodeName", "serviceAccountName"].map((name) => `spec.${name}`),
  ...["hostIP", "hostIPs", "podIP", "podIPs"].map((name) => `status.${name}`),
];

const RESOURCES = ["cpu", "memory", "ephemeral-storage"];

const RESOURCE_NAME: forms.Form = {
  words: "`cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name with a domain",
  test: (name) => forms.QUALIFIED_NAME.test(name) && (RESOURCES.includes(name) || /^hugepages-|\//.test(name)),
};

function resources(place: Place): void {
  const [limits, requests] = [place.at("limits"), place.at("requests")];
  for (const amount of [...limits.members, ...requests.members]) {
    amount.keyIs(RESOURCE_NAME);
    notNegative(amount);
  }
  for (const request of requests.members) {
    const name = String(request.step);
    const limit = limits.at(name);
    const excess = amountOf(request) - amountOf(limit);
    if (excess > 0) request.conflict("may not be more than its limit", limit);
    const isExact = name.startsWith("hugepages-") || (name.includes("/") && !name.includes("kubernetes.io/"));
    if (isExact && request.given && (limit.absent || excess < 0)) request.conflict("must have an equal limit", limit);
  }
}

function mount(place: Place, volumes: readonly Place[]): void {
  const name = place.at("name");
  const names = volumes.flatMap(({ items }) =>
    items.map((item) => (item.at("metadata").given ? item.at("metadata", "name") : item.at("name"))),
  );
  const areListed = volumes.every(({ absent, value }) => absent || Array.isArray(value));
  // A volume whose own name is wrong is the one mistake.
  const isOther = ({ value }: Place) =>
    value !== "" && !forms.breaksForm(value, forms.DNS_LABEL) && surelyDiffer(value, name.value);
  if (name.given && areListed && names.every(isOther)) {
    const allowed = names.flatMap(({ text }) => text ?? []);
    name.refuse("conflict", "must be the name of one of the pod's volumes", {
      allowed,
      others: names.map(({ path }) => path),
    });
  }
  for (const key of ["subPath", "subPathExpr"]) place.at(key).is(forms.RELATIVE_PATH);
  place.atMostOne(["subPath", "subPathExpr"]);
}

function probe(place: Place): void {
  if (place.absent) return;
  handler(place, "grpc");
  place.atLeast(0, "initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold");
  place.atLeast(1, "terminationGracePeriodSeconds");
  if (place.step === "readinessProbe") place.at("terminationGracePeriodSeconds").forbid("in a readiness probe");
  else if (place.at("successThreshold").number > 1)
    place.at("successThreshold").refuse("value", `must be 1 in a ${code(String(place.step))}`);
}

function handler(place: Place, ownAction: "grpc" | "sleep"): void {
  place.exactlyOne(["exec", "httpGet", "tcpSocket", ownAction]);
  place.at("exec").require("command");
  for (const action of ["httpGet", "tcpSocket", "grpc"]) port(place.at(action, "port"));
  for (const header of place.at("httpGet", "httpHeaders").items) header.at("name").is(forms.HEADER_NAME);
}

/** What a pod's and a container's have in common. */
export function securityContext(context: Place): void {
  if (context.absent) return;
  for (const id of [
    context.at("runAsUser"),
    context.at("runAsGroup"),
    context.at("fsGroup"),
    ...context.at("supplementalGroups").items,
  ]) {
    id.within(0, 2 ** 31 - 1);
  }
  for (const profile of [context.at("seccompProfile"), context.at("appArmorProfile")]) {
    const type = profile.at("type");
    if (type.text === "Localhost" && profile.at("localhostProfile").absent) profile.require("localhostProfile");
    else if (type.text && type.text !== "Localhost")
      profile.at("localhostProfile").forbid("unless `type` is `Localhost`", type);
  }
}
