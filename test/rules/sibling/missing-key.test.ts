import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, configMap, object } from "../runtime-support";
import { cronJob, deployment, jobSpec, NAME } from "../workloads";

const RULE = "sibling/missing-key";
const KEYS = "${keys.metadata.name}";

const secret = (body = { stringData: { password: "a" } }) => object("keys", "v1", "Secret", body);
const reading = (secretKeyRef) => cronJob(jobSpec({ env: [{ name: "A", valueFrom: { secretKeyRef } }] }));

test.each([KEYS, `${NAME}-keys`])("a variable from %s", (name) =>
  expectFindings(app({}, [secret(), reading({ name, key: "«pasword»" })]), [{ rule: RULE, becomes: "key: password" }]),
);

const items = [{ key: "«token»", path: "token" }];

test.each([{ secret: { secretName: KEYS, items } }, { projected: { sources: [{ secret: { name: KEYS, items } }] } }])(
  "an item of the volume %j",
  (volume) =>
    expectFindings(app({}, [secret(), deployment({ spec: { volumes: [{ name: "a", ...volume }] } })]), [RULE]),
);

test.each([{ key: "password" }, { optional: true }, { name: "other" }])("a reference with %j", (change) =>
  expectClean(app({}, [secret(), reading({ name: KEYS, key: "token", ...change })])),
);

test.each([
  {},
  { stringData: '${{"token": "a"}}' },
  { metadata: { name: NAME, namespace: "other" }, stringData: { a: "b" } },
])("a Secret that may have the key, or lies elsewhere: %j", (body) =>
  expectClean(app({}, [secret(body), reading({ name: KEYS, key: "token" })])),
);

const mounting = (subPath, source = {}) =>
  deployment({
    container: { volumeMounts: [{ name: "a", mountPath: "/a", subPath }] },
    spec: { volumes: [{ name: "a", secret: { secretName: KEYS, ...source } }] },
  });

test("a subPath must be a key, unless items give the files other names", async () => {
  await expectFindings(app({}, [secret(), mounting("«pasword»")]), [{ rule: RULE, becomes: "subPath: password" }]);
  await expectClean(app({}, [secret(), mounting("file", { items: [{ key: "password", path: "file" }] })]));
});

const copying = (text, ...others) =>
  app({}, [object("keys", "v1", "ConfigMap", { data: { level: "a" } }), configMap("copy", `\${${text}}`), ...others]);

test.each([
  ["keys.data.«levle»", "keys.data.level"],
  ['keys.data[«"levle"»]', '["level"]'],
])("the expression %s", (text, becomes) => expectFindings(copying(text), [{ rule: RULE, becomes }]));

test.each(["keys.data.level", 'keys.data.?result.orValue("")', 'has(keys.data.result) ? keys.data.result : ""'])(
  "the expression %s is safe",
  (text) => expectClean(copying(text)),
);

test("a Pod with a service account may add a key", async () => {
  await expectFindings(copying("keys.data.«result»", deployment()), [RULE]);
  await expectClean(copying("keys.data.result", deployment({ spec: { serviceAccountName: "writer" } })));
});
