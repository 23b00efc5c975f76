type Load = () => void | Promise<void>;

/** What an analysis asked for and did not get. Analysis only notes it here; the workspace loads it and runs again. */
export class PendingLoads {
  private loads = new Map<unknown, Load>();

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
