import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, object, when } from "../runtime-support";
import { deployment, NAME } from "../workloads";

const RULE = "lifecycle/replicas-beside-autoscaler";
const WEB = "${web.metadata.name}";

function scaler(name, rest = {}, kind = "Deployment") {
  const spec = { maxReplicas: 5, scaleTargetRef: { apiVersion: "apps/v1", kind, name } };
  return object("scaler", "autoscaling/v2", "HorizontalPodAutoscaler", { spec }, rest);
}

test.each([WEB, `${NAME}-web`, '${ schema.metadata.name + "-web" }'])("a target named %s", (name) =>
  expectFindings(app({}, [deployment({}, { "«replicas»": 2 }), scaler(name)]), [RULE]),
);

test("KEDA's target is a Deployment by default", () => {
  const keda = object("keda", "keda.sh/v1alpha1", "«ScaledObject»", { spec: { scaleTargetRef: { name: WEB } } });
  return expectFindings(app({}, [deployment({}, { "«replicas»": 2 }), keda]), [RULE, "capability/no-schema"]);
});

test("another name, another kind, or never both", async () => {
  const fixed = deployment({}, { replicas: 2 });
  await expectClean(app({}, [fixed, scaler("other")]));
  await expectClean(app({}, [fixed, scaler(WEB, {}, "StatefulSet")]));
  const either = [{ ...fixed, ...when("!schema.spec.auto") }, scaler(`${NAME}-web`, when("schema.spec.auto"))];
  await expectClean(app({ auto: "boolean | default=true" }, either));
});
