import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const KUBERNETES = `Kubernetes API schemas (Apache-2.0)

Recorded from the Kubernetes API server, copyright The Kubernetes Authors. The licence is the one in LICENSE.`;

/** The licences of the packages that these bundled files came from. */
export function notices(files) {
  const roots = new Set(
    files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0] ?? []),
  );
  const sections = [...roots].map((root) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const texts = readdirSync(root)
      .filter((file) => /^(licen[cs]e|notice|thirdpartynotice)/i.test(file))
      .map((file) => readFileSync(join(root, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${[KUBERNETES, ...new Set(sections.sort())].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
