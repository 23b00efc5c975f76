import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { graph, resource } from "../rules/support";

const closed = (properties) => ({ type: "object", properties, additionalProperties: false });

export const WIDGET_FILE = "example.com/widget_v1.json";

export const WIDGET_SCHEMA = JSON.stringify(
  closed({
    metadata: { type: "object" },
    spec: closed({ size: { type: "integer" }, port: { oneOf: [{ type: "string" }, { type: "integer" }] } }),
    status: closed({ count: { type: "integer" } }),
  }),
);

export const MISSPELT_WIDGET = graph(resource("example.com/v1", "Widget", "spec: { sise: 1, port: http }"));

export const serveWidget = (request, reply) =>
  request.url.endsWith(WIDGET_FILE) ? reply.end(WIDGET_SCHEMA) : reply.writeHead(404).end();

/** A catalogue on loopback. `answer` may be replaced, and `asked` lists the paths that were requested. */
export async function catalogServer(answer = serveWidget) {
  const catalog = { answer, asked: [], url: "" };
  const server = createServer((request, reply) => {
    catalog.asked.push(request.url);
    catalog.answer(request, reply);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  catalog.url = `http://127.0.0.1:${server.address().port}`;
  return catalog;
}
