import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import * as v from "valibot";
import { writeWhole } from "../host/write";
import { type Definitions, isDefinitions } from "../kube/schema/openapi";
import { parseJson } from "./failures";
import { MAX_CLUSTERS } from "./surroundings";
import type { ClusterIdentity } from "./target";

export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

const Stored = v.object({ hash: v.string(), definitions: v.custom<Definitions>(isDefinitions) });

/** One cluster's OpenAPI documents. A cache that is damaged or cannot be written only costs a download. */
export class DiskCache {
  private readonly root: string;
  private readonly directory: string;

  constructor(cacheDirectory: string, cluster: ClusterIdentity) {
    this.root = join(cacheDirectory, "clusters");
    this.directory = join(this.root, digest(cluster));
  }

  async read(apiVersion: string, hash: string): Promise<Definitions | undefined> {
    const stored = parseJson(await readFile(this.pathOf(apiVersion), "utf8").catch(() => ""));
    if (!v.is(Stored, stored) || stored.hash !== hash) return undefined;
    const now = new Date();
    await utimes(this.directory, now, now).catch(() => {});
    return stored.definitions;
  }

  async write(apiVersion: string, hash: string, definitions: Definitions): Promise<void> {
    try {
      const created = await mkdir(this.directory, { recursive: true, mode: 0o700 });
      writeWhole(this.pathOf(apiVersion), JSON.stringify({ hash, definitions }));
      if (created) await this.dropLeastRecentlyUsed();
    } catch {
      // The next run downloads the document again.
    }
  }

  private pathOf(apiVersion: string): string {
    return join(this.directory, `${encodeURIComponent(apiVersion)}.json`);
  }

  private async dropLeastRecentlyUsed(): Promise<void> {
    const paths = (await readdir(this.root))
      .filter((name) => /^[0-9a-f]{32}$/.test(name))
      .map((name) => join(this.root, name));
    const clusters = await Promise.all(paths.map(async (path) => ({ path, usedAt: (await stat(path)).mtimeMs })));
    for (const { path } of clusters.sort((a, b) => b.usedAt - a.usedAt).slice(MAX_CLUSTERS)) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
