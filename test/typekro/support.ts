import { expectFindings } from "../support/findings";

export const IMPORTS = `import { type } from 'arktype';
import { Cel, configMap, createResource, kubernetesComposition, namespace } from 'typekro';
import { isKubernetesRef } from 'typekro/advanced';
import { ConfigMap, Deployment, Service } from 'typekro/simple';
`;

/** A composition around `body`. `data(…)` and `extra()` are helpers that each make a ConfigMap. */
export const composition = (body, { top = "", status = "", declared = "", options = "{}" } = {}) => `${IMPORTS}${top}
const Spec = type({
  name: 'string', image: 'string', env: '"dev" | "prod"', replicas: 'number.integer', ratio: 'number', debug: 'boolean',
  'tag?': 'string', 'tls?': 'boolean', 'count?': 'number.integer', 'peers?': 'string[]',
  hosts: 'string[]', users: type({ name: 'string', admin: 'boolean' }).array(), labels: 'Record<string, string>',
  db: { host: 'string', port: 'number.integer', ha: 'boolean', 'backup?': 'boolean' },
  'cache?': { enabled: 'boolean', size: 'string' },
});
const data = (values) => ConfigMap({ id: 'settings', name: 'settings', data: values });
const extra = () => ConfigMap({ id: 'extra', name: 'extra', data: { k: 'v' } });

export const app = kubernetesComposition({ name: 'app', kind: 'App', spec: Spec, status: type({ ready: 'boolean', ${declared} }) }, (spec) => {
  const web = Deployment({ id: 'web', name: spec.name, image: spec.image });
  ${body.replace(/\bMAKE(2?)\b/g, "ConfigMap({ id: 'made$1', name: 'made$1', data: { k: 'v' } })")}
  return { ready: web.status.readyReplicas > 0, ${status} };
}, ${options});
`;

/** In `body`, `MAKE` and `MAKE2` stand for calls of a factory that TypeKro knows. */
export const expectIn = (body, expected, { top, status, declared, options, ...rest } = {}) =>
  expectFindings(composition(body, { top, status, declared, options }), [expected].flat(), { name: "app.ts", ...rest });
