import { PATH_SEGMENT, SUBDOMAIN } from "../forms";
import type { Place } from "../place";
import { labelSelector } from "./metadata";

const GROUP = "rbac.authorization.k8s.io";

export function role(object: Place, { namespaced }: { namespaced: boolean }): void {
  for (const rule of object.at("rules").items) {
    const urls = rule.at("nonResourceURLs");
    rule.require("verbs");
    if (urls.empty) rule.require("apiGroups", "resources");
    else if (namespaced) urls.forbid("in a Role");
    else for (const key of ["apiGroups", "resources", "resourceNames"]) rule.atMostOne([key, "nonResourceURLs"]);
  }
  object.at("aggregationRule").require("clusterRoleSelectors");
  object.at("aggregationRule", "clusterRoleSelectors").items.forEach(labelSelector);
}

export function binding(object: Place, { namespaced }: { namespaced: boolean }): void {
  object.at("roleRef", "apiGroup").isOneOf(GROUP);
  object.at("roleRef", "kind").isOneOf(...(namespaced ? ["Role"] : []), "ClusterRole");
  object.at("roleRef", "name").is(PATH_SEGMENT);
  for (const subject of object.at("subjects").items) {
    const kind = subject.at("kind");
    kind.isOneOf("ServiceAccount", "User", "Group");
    if (kind.text === "ServiceAccount") {
      subject.at("name").is(SUBDOMAIN);
      subject.at("apiGroup").forbid("for a ServiceAccount", kind);
      if (!namespaced) subject.require("namespace");
    } else if (kind.text === "User" || kind.text === "Group") subject.at("apiGroup").isOneOf(GROUP);
  }
}
