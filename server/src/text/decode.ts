import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or what a byte-order mark says, as kubectl and editors read a file. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes);
