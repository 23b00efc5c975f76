import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, object } from "../runtime-support";
import { cronJob, deployment, jobSpec } from "../workloads";

const RULE = "lifecycle/immutable-follows-spec";
const TAG = "${schema.spec.tag}";
const SPEC = { tag: "string | default=a" };

const job = (id, image, more = {}) => object(id, "batch/v1", "Job", { spec: jobSpec({ image }), ...more });
const settings = (value, more = {}) => object("settings", "v1", "ConfigMap", { data: { value }, ...more });

test("one finding for a spec field, however many follow it", () =>
  expectFindings(app(SPEC, [job("first", `«${TAG}»`), job("second", TAG)]), [
    { rule: RULE, message: "`spec.template` of this Job", becomes: "default=a immutable=true" },
  ]));

test("one fix for all the spec fields that a value follows", () =>
  expectFindings(app({ ...SPEC, repo: "string | default=b" }, [job("seed", `«\${schema.spec.repo}:${TAG}»`)]), [
    { rule: RULE, message: "`repo` and `tag`", becomes: "default=a immutable=true" },
  ]));

test("through another resource", () =>
  expectFindings(app(SPEC, [settings(TAG), job("seed", "«${settings.data.value}»")]), [RULE]));

test("the data of an immutable ConfigMap", () =>
  expectFindings(app(SPEC, [settings(`«${TAG}»`, { immutable: true })]), [RULE]));

test("an object that is replaced, or that can change", () =>
  expectClean(
    app(SPEC, [
      job("seed", TAG, { metadata: { name: `seed-${TAG}` } }),
      settings(TAG),
      cronJob(jobSpec({ image: TAG })),
      deployment({ container: { image: TAG } }),
    ]),
  ));

test.each(["immutable=true", 'validation="self == oldSelf"'])("a field with %s", (marker) =>
  expectClean(app({ tag: `${SPEC.tag} ${marker}` }, [job("seed", TAG)])),
);
