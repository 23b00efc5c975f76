import { dirname, join } from "node:path";
import { Failure } from "../host/errors";
import type { Host } from "../host/host";
import { isWithin } from "../host/paths";
import type { Gvk } from "../kube/gvk";
import type { KindLookup } from "../kube/schema/catalog";
import { fromJsonSchema } from "../kube/schema/json-schema";
import type { Schema } from "../kube/schema/schema";
import { addressesIn, catalogName, catalogProblem } from "./catalog-locations";
import { digest } from "./disk-cache";
import { DownloadQueue } from "./download-queue";
import { failureOf, isUrl } from "./schema-downloads";

const DAY = 24 * 60 * 60_000;
const SCHEMA_LIFETIME = 7 * DAY;
const ABSENCE_LIFETIME = DAY;
const RETRY_AFTER = 10 * 60_000;

/** The cache's text for a kind that the catalogue does not have. */
const ABSENT = "null";

/** What one address holds. With neither a schema nor a failure, the kind is not there. */
interface Entry {
  readonly schema?: Schema;
  readonly failure?: string;
  /** When it is worth downloading again. */
  readonly expires: number;
}

export interface CatalogAnswer extends Pick<KindLookup, "definition" | "unfetched"> {
  /** The path or URL that gave the definition. */
  readonly address?: string;
  /** What would make the answer complete and fresh, by URL. */
  readonly downloads: ReadonlyMap<string, () => Promise<void>>;
}

/** Schemas from catalogues: folders are read, and URLs are answered from the cache. */
export class Catalogs {
  readonly queue: DownloadQueue;
  private readonly entries = new Map<string, Entry>();
  private readonly running = new Map<string, Promise<void>>();
  /** Each is said once. */
  readonly failures = new Set<string>();
  private staleBefore = 0;

  constructor(private readonly host: Host) {
    this.queue = new DownloadQueue(host);
  }

  /** Makes no request. A catalogue that has yet to answer keeps those after it from being asked. */
  find(locations: readonly string[], gvk: Gvk, offline: boolean): CatalogAnswer {
    const downloads = new Map<string, () => Promise<void>>();
    let unfetched: string | undefined;
    for (const location of locations) {
      const name = catalogName(location);
      for (const address of addressesIn(this.host, location, gvk)) {
        const { schema, failure, expires } = this.entry(address, location);
        const due = !offline && downloads.size === 0 && expires <= this.host.clock.now();
        if (due) downloads.set(address, () => this.download(address, name));
        if (schema) return { definition: { gvk, schema, origin: { source: "catalog", name } }, address, downloads };
        if (failure) unfetched ??= `The catalogue ${name} may have it, but could not be read.`;
        else if (expires === 0 && offline)
          unfetched ??= `The catalogue ${name} may have it, but downloads are off and it is not in the cache.`;
        else if (expires === 0) unfetched ??= `It is being looked for in the catalogue ${name}.`;
      }
    }
    return { unfetched, downloads };
  }

  /** The file behind an answer's address. */
  pathOf(address: string): string {
    return isUrl(address) ? join(this.host.cacheDirectory, "catalogs", `${digest(address)}.json`) : address;
  }

  /** Whether a schema had been looked for there. */
  changedOnDisk(path: string): boolean {
    const { size } = this.entries;
    for (const address of this.entries.keys())
      if (!isUrl(address) && isWithin(path, address)) this.entries.delete(address);
    return this.entries.size < size;
  }

  /** Whatever has been downloaded so far, or has failed, is asked for again when it is next needed. */
  expire(): void {
    this.staleBefore = this.host.clock.now();
    this.entries.clear();
    this.failures.clear();
    this.queue.forgive();
  }

  private entry(address: string, location: string): Entry {
    const entry = this.entries.get(address) ?? this.read(address, location);
    this.entries.set(address, entry);
    return entry;
  }

  private read(address: string, location: string): Entry {
    const { files } = this.host;
    const path = this.pathOf(address);
    const problem = catalogProblem(this.host, location);
    try {
      if (problem) throw new Failure("other", `It ${problem}.`);
      if (!isUrl(address)) return { schema: files.typeOf(path) && parse(files.readText(path)), expires: Infinity };
      const text = files.readText(path);
      const schema = text === ABSENT ? undefined : parse(text);
      const written = files.modifiedAt(path);
      return { schema, expires: written <= this.staleBefore ? written : written + lifetimeOf(schema) };
    } catch (error) {
      // A cached file that is missing or damaged is downloaded again.
      if (isUrl(address) && !problem) return { expires: 0 };
      return { failure: this.say(catalogName(problem ? location : address), error), expires: Infinity };
    }
  }

  private async download(url: string, name: string): Promise<void> {
    // Another analysis may have had it downloaded since this one noted it.
    if ((this.entries.get(url)?.expires ?? 0) > this.host.clock.now()) return;
    const running = this.running.get(url) ?? this.fetch(url, name).finally(() => this.running.delete(url));
    this.running.set(url, running);
    return running;
  }

  private async fetch(url: string, name: string): Promise<void> {
    const { files, clock } = this.host;
    try {
      const text = await this.queue.get(url);
      const schema = text === undefined ? undefined : parse(text);
      this.entries.set(url, { schema, expires: clock.now() + lifetimeOf(schema) });
      files.makeDirectory(dirname(this.pathOf(url)));
      files.write(this.pathOf(url), text ?? ABSENT);
    } catch (error) {
      const { schema } = this.entries.get(url) ?? {};
      this.entries.set(url, { schema, failure: this.say(name, error), expires: clock.now() + RETRY_AFTER });
    }
  }

  private say(name: string, error: unknown): string {
    const failure = `The catalogue ${name} failed: ${failureOf(error)}`;
    if (!this.failures.has(failure)) this.host.warn(failure);
    this.failures.add(failure);
    return failure;
  }
}

const lifetimeOf = (schema: Schema | undefined): number => (schema ? SCHEMA_LIFETIME : ABSENCE_LIFETIME);

function parse(text: string): Schema {
  try {
    const schema = fromJsonSchema(JSON.parse(text));
    if (schema) return schema;
  } catch {
    // The parser's message would quote the reply.
  }
  throw new Failure("other", "What it gave is not a whole JSON schema.");
}
