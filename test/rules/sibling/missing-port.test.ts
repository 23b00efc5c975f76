import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, object } from "../runtime-support";
import { deployment, NAME, service } from "../workloads";

const RULE = "sibling/missing-port";
const FRONT = "${front.metadata.name}";
const web = deployment({ container: { ports: [{ name: "http", containerPort: 8080 }] } });

const targeting = (targetPort, app_ = NAME) => app({}, [web, service({ app: app_ }, { targetPort })]);
const routing = (name, port) =>
  app({}, [
    service({ app: NAME }),
    object("entry", "networking.k8s.io/v1", "Ingress", { spec: { defaultBackend: { service: { name, port } } } }),
  ]);

test("a Service names a port that its Pods lack", () =>
  expectFindings(targeting("«htpp»"), [{ rule: RULE, becomes: "targetPort: http" }]));

test("a declared name, any number, or Pods from elsewhere", async () => {
  for (const text of [targeting("http"), targeting(9090), targeting("admin", "legacy")]) await expectClean(text);
});

test("an Ingress names a port that its Service lacks", async () => {
  await expectFindings(routing(FRONT, { name: "«web»" }), [RULE]);
  await expectFindings(routing(FRONT, { number: "«8080»" }), [{ rule: RULE, message: "Valid ports: `80`" }]);
});

test("a port that it has, or a Service from elsewhere", async () => {
  await expectClean(routing(FRONT, { name: "http" }));
  await expectClean(routing(FRONT, { number: 80 }));
  await expectClean(routing("other", { number: 8080 }));
});

test("a probe's port is one of its own container's", async () => {
  const probing = (port) =>
    app({}, [
      deployment({
        container: { ports: [{ name: "http", containerPort: 80 }], readinessProbe: { tcpSocket: { port } } },
      }),
    ]);
  await expectFindings(probing("«htpp»"), [{ rule: RULE, becomes: "port: http" }]);
  for (const port of ["http", 8080]) await expectClean(probing(port));
});
