import { expect, test } from "vitest";
import { pluralOf } from "../../../server/src/kro/model/plural";

test.each(
  Object.entries({
    WebApp: "webapps",
    Policy: "policies",
    Gateway: "gateways",
    Ingress: "ingresses",
    Redis: "redis",
    Status: "statuses",
    Repo: "repoes",
    SearchIndex: "searchindices",
    Sandbox: "sandboxes",
    Ox: "oxen",
    Human: "humans",
    Podman: "podmen",
    Metadata: "metadata",
    Quota: "quotas",
    SSH: "sshs",
  }),
)("%s becomes %s", (kind, plural) => expect(pluralOf(kind)).toBe(plural));
