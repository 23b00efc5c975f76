import { expect, test } from "vitest";
import { signatureText } from "../../server/src/ide/calls";
import { hover } from "../../server/src/ide/hover";
import { inlineCode, prose } from "../../server/src/ide/markdown";
import { signatureHelp } from "../../server/src/ide/signature-help";
import { loadDescriptions } from "../../server/src/kube/schema/bundled";
import { app, at, INSTANCE } from "./support";

async function hovered(marked, options) {
  await loadDescriptions();
  const { file, text, offset } = await at(marked, options);
  const found = hover(file, offset);
  return found && { on: text.slice(found.range.start, found.range.end), says: found.markdown };
}

const inApp = (word) => app("a: b").replace(word.replace("‸", ""), word);

test.each([
  [app("a: ${schema.spec.im‸age}"), "image", ["`image: string`", "What to run.", "Always present.", "this RGD"]],
  [app("a: ${schema.spec.rep‸licas}"), "replicas", ["Default: `2`", "`minimum=1`", "Always present."]],
  [app("a: ${schema.spec.po‸rts}"), "ports", ["May be absent."]],
  [app("a: ${schema.spec.ingress.ho‸st}"), "host", ["May be absent, because `ingress` may be."]],
  [app("a: ${web.metadata.u‸id}"), "uid", ["Always present."]],
  [
    app("a: >-", "  ${web.status", "  .ready‸Replicas}"),
    "readyReplicas",
    ["integer", "Ready Condition", "May be absent.", "bundled Kubernetes 1.34"],
  ],
  [
    app("a: ${ser‸vice.kind}"),
    "service",
    ["`service: Service`", "Depends on `web`.", "- `schema.spec.exposed`, through `web`"],
  ],
  [app("a: ${schema.spec.ports.map(p, p‸.number)}"), "p", ["`p: object`"]],
  [app("a: ${schema.spec.image.spl‸it(':')}"), "split", ["`string.split(separator: string): []string`"]],
  [inApp("id: we‸b"), "web", ["`web: Deployment`", "Needed by `service`.", "- `schema.spec.exposed`\n"]],
  [inApp("kind: Ser‸vice"), "Service", ["Namespaced.", "named abstraction"]],
  [inApp("include‸When"), "includeWhen", ["It exists only while"]],
  [inApp("tem‸plate"), "template", ["The object that kro applies."]],
  [inApp("da‸ta:\n          a"), "data", ["`data: map[string]string`", "`v1 ConfigMap`"]],
  [inApp("mini‸mum"), "minimum", ["The least allowed number."]],
  [inApp("[]Po‸rt"), "Port", ["A custom type.", "- `number: integer`"]],
])("hover, case %#", async (text, word, parts) => {
  const { on, says } = await hovered(text);
  expect(on).toBe(word);
  for (const part of parts) expect(says).toContain(part);
});

test("a Go zero value is not shown as a default", async () => {
  expect((await hovered(app("a: ${web.sta‸tus}"))).says).toMatch(/^(?!.*Default).*May be absent/s);
});

test.each(["a: te‸xt", "a: ${nob‸ody}", "a: ${web.nothi‸ng}", "a: b # we‸b"])(
  "there is no hover in %s",
  async (line) => {
    expect(await hovered(app(line))).toBeUndefined();
  },
);

test("an instance's key is described by its RGD", async () => {
  const { says } = await hovered(`${INSTANCE}  ima‸ge: a\n`, { files: { "app.yaml": app("a: b") } });
  expect(says).toBe(
    "`image: string`\n\nWhat to run.\n\nRequired.\n\nSchema of `kro.run/v1alpha1 App`, from the RGD in `app.yaml`.",
  );
});

test("a description stays text", async () => {
  const text = app("a: ${schema.spec.im‸age}").replace("What to run.", "![x](https://a.test) <b>");
  expect((await hovered(text)).says).toContain("!\\[x\\](https\\://a.test) \\<b\\>");
  expect(prose("# a\n\n1. `b*` ``c *d*")).toBe("\\# a\n\n1\\. `b*` \\`\\`c \\*d\\*");
  expect(inlineCode("a``\n\nb")).toBe("``` a`` b ```");
});

test.each([
  ["${schema.spec.image.replace('a,b', ‸)}", /^string\.replace\(/, 1],
  ["${schema.spec.image.replace(string(1), 'b', ‸", /^string\.replace\(.*,.*,/, 2],
  ["${json.marshal([1, 2, ‸])}", /^json\.marshal\(/, 0],
  ["${schema.spec.ports.map(p, ‸)}", /^map\(/, 1],
])("signature help in %s", async (expression, label, argument) => {
  const { file, offset } = await at(app(`a: ${expression}`));
  const help = signatureHelp(file, offset);
  expect(signatureText(help.signatures[help.active])).toMatch(label);
  expect(help.argument).toBe(argument);
});

test("there is no signature help once the call is closed", async () => {
  const { file, offset } = await at(app("a: ${size('a') + (‸)}"));
  expect(signatureHelp(file, offset)).toBeUndefined();
});
