// A TypeKro composition with two mistakes. It type-checks and renders, and kro accepts the RGD.
import { type } from 'arktype';
import { kubernetesComposition, simple } from 'typekro';

export const storefront = kubernetesComposition(
  {
    name: 'storefront',
    apiVersion: 'shop.example.com/v1alpha1',
    kind: 'Storefront',
    spec: type({ name: 'string', image: 'string', host: 'string', public: 'boolean', debug: 'boolean' }),
    status: type({ ready: 'boolean' }),
  },
  (spec) => {
    const { name, public: isPublic } = spec;

    const web = simple.Deployment({
      id: 'web',
      name,
      image: spec.image,
      // Mistake: the choice is made once, while TypeKro renders, so every instance logs at `debug`.
      env: { LOG_LEVEL: spec.debug ? 'debug' : 'info' },
    });

    simple.Service({ id: 'http', name, selector: { app: name }, ports: [{ port: 80 }] }).dependsOn(web);

    // Mistake: TypeKro lowers `if (spec.public)` but not a variable that holds it, so every instance is public.
    if (isPublic) {
      simple.Ingress({ id: 'edge', name, ingressClassName: 'nginx', rules: [{ host: spec.host }] });
    }

    return { ready: web.status.readyReplicas > 0 };
  },
);
