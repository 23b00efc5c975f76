/** A reason, fit to show as it is, why a command cannot run. */
export class UserError extends Error {}
