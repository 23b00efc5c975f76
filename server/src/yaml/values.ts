import { CORE_SCHEMA, constructFromEvents, FAILSAFE_SCHEMA, mergeTag, nullCoreTag, YAMLException } from "js-yaml";
import { LimitError, parseStrictly } from "./events";
import { parseLeniently } from "./leniency";

const SCHEMAS = { typed: CORE_SCHEMA.withTags(mergeTag), text: FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag) };

/** It never quotes the text, which may hold a secret. `offset` is absent for a fault that is no slip of syntax. */
export type Values = { readonly documents: unknown[] } | { readonly documents?: undefined; readonly offset?: number };

/** The documents as plain values, for files that need no ranges and no recovery. With `text`, no scalar is a number. */
export function readValues(source: string, scalars: keyof typeof SCHEMAS = "typed"): Values {
  try {
    const { text, events, error } = parseLeniently(parseStrictly(source));
    if (error) return { offset: error.offset };
    return { documents: constructFromEvents(events, { source: text, schema: SCHEMAS[scalars], json: true }) };
  } catch (error) {
    if (error instanceof YAMLException || error instanceof LimitError) return {};
    throw error;
  }
}
