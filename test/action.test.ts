import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { configMap, graph, holding } from "./rules/support";
import { folder, isolated, ROOT } from "./support/files";
import { repository } from "./support/git";

const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** Runs the action's last step as GitHub's runner does. */
function run(cwd, inputs) {
  const temporary = folder({ output: "", summary: "" });
  const step = action.runs.steps.at(-1);
  const given = Object.entries(step.env).map(([variable, expression]) => {
    const [, name] = /inputs\.(\S+)/.exec(expression);
    return [variable, inputs[name] ?? action.inputs[name].default];
  });
  const env = isolated({
    ...Object.fromEntries(given),
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: join(temporary, "output"),
    GITHUB_STEP_SUMMARY: join(temporary, "summary"),
    RUNNER_TEMP: temporary,
  });
  const result = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env, encoding: "utf8" });
  const [output, summary] = [env.GITHUB_OUTPUT, env.GITHUB_STEP_SUMMARY].map((path) => readFileSync(path, "utf8"));
  return { ...result, output, summary };
}

describe.skipIf(process.platform === "win32")("the GitHub Action", () => {
  test("annotates the paths that it is given, whatever their names", () => {
    const root = folder({ "a $(b) *.yaml": holding("${wbe.kind}"), "other.yaml": holding("${wbe.kind}") });
    const { status, stdout } = run(root, { paths: "a $(b) *.yaml\n", args: "--kro-version=0.9.2\n" });
    expect(status).toBe(1);
    expect(stdout.match(/(?<=^::error file=)[^,]+/gm)).toEqual(["a $(b) *.yaml"]);
    expect(stdout).toContain("kro 0.9.2");
  });

  test("writes a plan to the summary, and fails on a deletion", () => {
    const instance = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: a }\nspec: { name: a, extra: {} }\n";
    const root = repository({ "rgd.yaml": graph(configMap("")), "instance.yaml": instance }, { "rgd.yaml": graph("") });
    const { status, summary, output } = run(root, { command: "plan", against: "HEAD", "fail-on": "delete" });
    expect([status, summary]).toEqual([1, expect.stringContaining("ConfigMap")]);
    expect(readFileSync(output.trim().replace("plan=", ""), "utf8")).toBe(summary);
  });

  test("refuses another command", () => expect(run(folder({}), { command: "lsp" }).status).toBe(2));
});
