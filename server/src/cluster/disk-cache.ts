import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Cluster } from "@kubernetes/client-node";
import * as v from "valibot";
import type { Files, Host } from "../host/host";
import { type Definitions, isDefinitions } from "../kube/schema/openapi";
import { messageOf } from "../text/words";
import { parseJson } from "./failures";
import { MAX_CLUSTERS } from "./limits";

export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

const Stored = v.object({ hash: v.string(), definitions: v.custom<Definitions>(isDefinitions) });

/** One cluster's OpenAPI documents. A cache that is damaged or cannot be written only costs a download. */
export class DiskCache {
  private readonly root: string;
  private readonly directory: string;

  private warned = false;

  constructor(
    private readonly host: Host,
    cluster: Cluster,
  ) {
    this.root = join(host.cacheDirectory, "clusters");
    this.directory = join(this.root, digest(cluster));
  }

  read(apiVersion: string, hash: string): Definitions | undefined {
    const stored = parseJson(this.host.files.readIfPresent(this.pathOf(apiVersion)) ?? "");
    if (!v.is(Stored, stored) || stored.hash !== hash) return undefined;
    this.change((files) => files.touch(this.directory));
    return stored.definitions;
  }

  write(apiVersion: string, hash: string, definitions: Definitions): void {
    this.change((files) => {
      const isNew = !files.typeOf(this.directory);
      files.makeDirectory(this.directory, 0o700);
      files.write(this.pathOf(apiVersion), JSON.stringify({ hash, definitions }));
      if (isNew) this.dropLeastRecentlyUsed(files);
    });
  }

  private change(action: (files: Files) => void): void {
    try {
      action(this.host.files);
    } catch (error) {
      if (!this.warned) this.host.warn(`${messageOf(error)} The cluster's schemas will be downloaded again next time.`);
      this.warned = true;
    }
  }

  private pathOf(apiVersion: string): string {
    return join(this.directory, `${encodeURIComponent(apiVersion)}.json`);
  }

  private dropLeastRecentlyUsed(files: Files): void {
    const clusters = files
      .list(this.root)
      .filter(({ name }) => /^[0-9a-f]{32}$/.test(name))
      .map(({ name }) => ({ path: join(this.root, name), usedAt: files.modifiedAt(join(this.root, name)) }));
    for (const { path } of clusters.sort((a, b) => b.usedAt - a.usedAt).slice(MAX_CLUSTERS)) files.remove(path);
  }
}
