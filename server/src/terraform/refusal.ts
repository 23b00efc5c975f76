/** Why an import cannot go ahead, in words fit to show. It never quotes a value from the state. */
export class Refusal extends Error {}
