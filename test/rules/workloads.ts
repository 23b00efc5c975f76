import { object } from "./runtime-support";

export const NAME = "${schema.metadata.name}";

export const podTemplate = ({ labels = { app: NAME }, container = {}, spec = {} } = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name: "main", image: "nginx", ...container }], ...spec },
});

export function deployment(pod = {}, spec = {}, rest = {}) {
  const template = podTemplate(pod);
  const selector = { matchLabels: template.metadata.labels };
  return object("web", "apps/v1", "Deployment", { spec: { selector, template, ...spec } }, rest);
}

export const jobSpec = (container = {}) => ({ template: podTemplate({ container, spec: { restartPolicy: "Never" } }) });

export const cronJob = (spec) =>
  object("nightly", "batch/v1", "CronJob", { spec: { schedule: "@daily", jobTemplate: { spec } } });

export const service = (selector, port = {}) =>
  object("front", "v1", "Service", { spec: { selector, ports: [{ name: "http", port: 80, ...port }] } });
