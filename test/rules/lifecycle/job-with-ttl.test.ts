import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, object } from "../runtime-support";
import { cronJob, jobSpec } from "../workloads";

test("a Job with a TTL, even of zero", () =>
  expectFindings(
    app({}, [object("seed", "batch/v1", "Job", { spec: { "«ttlSecondsAfterFinished»": 0, ...jobSpec() } })]),
    [{ rule: "lifecycle/job-with-ttl", becomes: "spec:\n          template:" }],
  ));

test("kro does not own a CronJob's Jobs", () =>
  expectClean(app({}, [cronJob({ ttlSecondsAfterFinished: 60, ...jobSpec() })])));
