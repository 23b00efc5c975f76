import { rgd } from "../../support/findings";

export const SHOP = rgd(String.raw`
  schema:
    apiVersion: v1alpha1
    kind: ShopPolicy
    group: example.com
    shortNames: [sp]
    metadata: { labels: { team: web } }
    types:
      Port: { name: string | required=true, number: integer | default=80 }
    spec:
      name: 'string | required=true immutable=true description="Line one\u2028kind: Other"'
      size: string | required=true pattern="^[0-9]+(Mi|Gi)$"
      code: string | pattern="(?i)^[a-z]{3}-x$"
      count: integer | required=true validation="self > 10"
      never: string | validation="self != self"
      big: integer | default=9007199254740993
      tls: boolean | default=false required=true
      ids: "[]integer | required=true minItems=2 uniqueItems=true"
      ports: "[]Port | listType=map listMapKey=name"
      extra: object
    status:
      created: ${"$"}{service.metadata.creationTimestamp}
      address: ${"$"}{service.spec.?clusterIP}
      links:
        - a: ${"$"}{service.metadata.name}
        - b: ${"$"}{size(secret.data)}
  resources:
    - id: secret
      externalRef: { apiVersion: v1, kind: Secret, metadata: { name: shared } }
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata: { name: "${"$"}{schema.spec.name}" }
        spec: { ports: [{ port: 80 }] }
`);
