type Load = () => void | Promise<void>;

/** What an analysis asked for and did not get. Analysis only notes it here; the workspace loads it and runs again. */
export class PendingLoads {
  private loads = new Map<unknown, Load>();
  private downloads = new Map<string, () => Promise<void>>();

  addDownload(url: string, download: () => Promise<void>): void {
    this.downloads.set(url, download);
  }

  /** Hands over the downloads that were noted. None has been started. */
  takeDownloads(): (() => Promise<void>)[] {
    const downloads = [...this.downloads.values()];
    this.downloads = new Map();
    return downloads;
  }

  add(key: unknown, load: Load): void {
    this.loads.set(key, load);
  }

  /** Starts every load that was noted. `pending` holds those that could not finish at once. */
  load(): { loaded: boolean; pending: Promise<void>[] } {
    const loads = [...this.loads.values()];
    this.loads = new Map();
    const pending = loads.map((load) => load()).filter((result) => result instanceof Promise);
    return { loaded: loads.length > pending.length, pending };
  }
}
