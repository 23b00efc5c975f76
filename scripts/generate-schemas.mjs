#!/usr/bin/env node
// Regenerates server/src/kube/data from a throwaway API server with the default APIs.
// Needs kubectl, kube-apiserver and etcd on PATH:  node scripts/generate-schemas.mjs [PORT]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const GVK = "x-kubernetes-group-version-kind";
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const directory = mkdtempSync(join(tmpdir(), "kro-schemas-"));

function get(path) {
  const args = ["--kubeconfig", join(directory, "kubeconfig"), "get", "--raw", path];
  return JSON.parse(execFileSync("kubectl", args, { maxBuffer: 2 ** 26 }));
}

function readServer() {
  const kinds = [];
  const definitions = {};
  const groupVersions = get("/apis").groups.flatMap(({ name, versions }) => versions.map((v) => [name, v.version]));
  for (const [group, version] of [["", "v1"], ...groupVersions]) {
    const path = group ? `/apis/${group}/${version}` : `/api/${version}`;
    for (const { name, kind, namespaced, verbs } of get(path).resources) {
      if (!name.includes("/")) kinds.push({ group, version, kind, plural: name, namespaced, verbs: verbs.sort() });
    }
    Object.assign(definitions, get(`/openapi/v3${path}`).components.schemas);
  }
  return { version: get("/version"), kinds, definitions };
}

/** Leaves out what no served kind refers to, such as lists and request options. */
function reachable(definitions, kinds) {
  const isServed = (gvk) =>
    kinds.some((k) => k.group === gvk.group && k.version === gvk.version && k.kind === gvk.kind);
  const names = new Set(Object.keys(definitions).filter((name) => definitions[name][GVK]?.some(isServed)));
  for (const name of names) {
    for (const [, target] of JSON.stringify(definitions[name]).matchAll(/"#\/components\/schemas\/([^"]+)"/g)) {
      names.add(target);
    }
  }
  return [...names].sort().map((name) => [name, definitions[name]]);
}

/** Removes a definition's descriptions and returns them by property name; its own is under "". */
function takeDescriptions(definition) {
  const taken = {};
  for (const [name, schema] of [["", definition], ...Object.entries(definition.properties ?? {})]) {
    taken[name] = schema.description;
    delete schema.description;
  }
  return taken;
}

// One entry a line keeps the difference between two Kubernetes releases readable.
const objectOf = (entries) =>
  `{\n${entries.map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`).join(",\n")}\n}`;
const arrayOf = (values) => `[\n${values.map((value) => JSON.stringify(value)).join(",\n")}\n]`;

try {
  execFileSync(here("apiserver"), ["start", directory, process.argv[2] ?? "16443"]);
  const { version, kinds, definitions } = readServer();
  const entries = reachable(definitions, kinds);
  const descriptions = entries.map(([name, definition]) => [name, takeDescriptions(definition)]);
  writeFileSync(here("../server/src/kube/data/descriptions.json"), `${objectOf(descriptions)}\n`);
  writeFileSync(
    here("../server/src/kube/data/schemas.json"),
    `{"version":"${version.major}.${version.minor}",\n"kinds":${arrayOf(kinds)},\n"definitions":${objectOf(entries)}}\n`,
  );
  console.log(`Kubernetes ${version.gitVersion}: ${kinds.length} kinds, ${entries.length} definitions`);
} finally {
  execFileSync(here("apiserver"), ["stop", directory]);
  rmSync(directory, { recursive: true });
}
