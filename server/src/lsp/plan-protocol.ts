/** The request behind Plan Changes. It takes a `Scope`, and gives an `Answer<{ text: string }>`. This file imports nothing. */
export const PLAN = "kro/plan";
