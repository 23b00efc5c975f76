import { randomUUID } from "node:crypto";
import type { Drawing } from "./graph-layout";

/** A resource, by the index of its graph and its index there. */
export interface NodeIndex {
  readonly graph: number;
  readonly node: number;
}

export type ToPage =
  | { readonly type: "draw"; readonly file: string; readonly drawings: readonly Drawing[] }
  | { readonly type: "cursor"; readonly at: NodeIndex | undefined };

export type FromPage =
  | { readonly type: "ready" }
  | ({ readonly type: "open"; readonly preserveFocus: boolean } & NodeIndex)
  | { readonly type: "export"; readonly svg: string };

/** The page holds none of the user's text. That comes in messages, and is only ever set as text. */
export function graphPage(addressOf: (mediaFile: string) => string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" nonce="${nonce}" href="${addressOf("graph.css")}">
    <title>Graph</title>
  </head>
  <body>
    <header>
      <input id="search" type="search" placeholder="Find an id or a kind" aria-label="Find an id or a kind">
      <output id="matches"></output>
      <button id="smaller" aria-label="Zoom out">−</button>
      <button id="actual" title="Actual size"></button>
      <button id="larger" aria-label="Zoom in">+</button>
      <button id="fit">Fit</button>
      <button id="export">Export SVG</button>
    </header>
    <aside></aside>
    <main></main>
    <footer aria-live="polite"></footer>
    <script nonce="${nonce}" src="${addressOf("graph.js")}"></script>
  </body>
</html>`;
}
