/** A reason, fit to show as it is, why a command cannot run. */
export class UserError extends Error {}

/** What `work` gives, or why it refused. */
export function orMessage<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}
