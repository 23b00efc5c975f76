/** An RGD with an instance and a case file, for the features that span files. */
export const SHOP = `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: shop }
spec:
  schema:
    apiVersion: v1alpha1
    kind: Shop
    spec:
      image: string
      cached: boolean | default=false
      zones: '[]string | default=["a", "b"]'
    status:
      links:
        home: \${settings.metadata.name}
  resources:
    - id: login
      externalRef: { apiVersion: v1, kind: Secret, metadata: { name: login } }
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: \${schema.metadata.name}
        data:
          from: \${schema.spec.image}
          password: \${string(login.data.password)}
    - id: redis
      includeWhen:
        - \${schema.spec.cached}
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: \${schema.metadata.name + "-kv"}
    - id: accounts
      forEach:
        - zone: \${schema.spec.zones}
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: \${zone}-\${settings.metadata.uid}
`;

export const BOOKS = "apiVersion: kro.run/v1alpha1\nkind: Shop\nmetadata: { name: books }\nspec:\n  image: nginx\n";

export const CASES = `version: 1
rgd: shop.yaml
cases:
  - name: in place
    instance: { apiVersion: kro.run/v1alpha1, kind: Shop, metadata: { name: toys }, spec: { image: caddy } }
    observed:
      - { apiVersion: v1, kind: Secret, metadata: { name: login }, data: { password: aHVudGVyMg== } }
    expect:
      skipped: [redis]
      status: { links: { home: toys } }
`;

export const SHOP_FILES = { "shop.yaml": SHOP, "books.yaml": BOOKS, "shop.kro-test.yaml": CASES };
