import type { Host } from "../host/host";
import { DEADLINES } from "./limits";
import { download, HttpError } from "./schema-downloads";

const AT_ONCE = 8;

/** Milliseconds for which a server that keeps failing is left alone. */
const REST = 60_000;

/** Downloads a few files at a time. */
export class DownloadQueue {
  /** Called as downloads are added and end. The last call of a batch has `done` equal to `total`. */
  onProgress: ((done: number, total: number) => void) | undefined;
  private done = 0;
  private total = 0;
  private readonly waiting: (() => void)[] = [];
  /** By server: its failures in a row, and the last of them. */
  private readonly failing = new Map<string, { count: number; error: unknown; at: number }>();

  constructor(private readonly host: Host) {}

  /** Nothing if the server says that there is no such file. */
  async get(url: string): Promise<string | undefined> {
    this.onProgress?.(this.done, this.total + 1);
    if (++this.total - this.done > AT_ONCE) await new Promise<void>((start) => this.waiting.push(start));
    try {
      return await this.ask(url);
    } finally {
      this.done++;
      this.onProgress?.(this.done, this.total);
      if (this.done === this.total) this.done = this.total = 0;
      this.waiting.shift()?.();
    }
  }

  forgive(): void {
    this.failing.clear();
  }

  /** Giving up on a server keeps a long list of kinds from waiting out one deadline after another. */
  private async ask(url: string): Promise<string | undefined> {
    const { clock } = this.host;
    const server = new URL(url).origin;
    const earlier = this.failing.get(server);
    if (earlier && earlier.count >= AT_ONCE && clock.now() < earlier.at + REST) throw earlier.error;
    try {
      const text = await download(this.host, url, { deadline: DEADLINES.request }).catch(absence);
      this.failing.delete(server);
      return text;
    } catch (error) {
      this.failing.set(server, { count: (this.failing.get(server)?.count ?? 0) + 1, error, at: clock.now() });
      throw error;
    }
  }
}

function absence(error: unknown): undefined {
  if (!(error instanceof HttpError && error.status === 404)) throw error;
}
