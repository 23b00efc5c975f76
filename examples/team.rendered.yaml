# In the form that TypeKro renders. Its composition reads a hoisted Namespace, and spreads a map from the spec.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: team
spec:
  resources:
    - id: quota
      template:
        apiVersion: v1
        kind: ResourceQuota
        metadata:
          name: ${schema.spec.name}
          namespace: ${teamNs.metadata.name}
        spec:
          hard:
            pods: "20"
    - id: settings
      template:
        apiVersion: v1
        data:
          __typekroSchemaKey: ${schema.spec.settings.__typekroSchemaKey}
        kind: ConfigMap
        metadata:
          name: settings
          namespace: ${schema.spec.name}
  schema:
    apiVersion: v1alpha1
    group: platform.example.com
    kind: Team
    spec:
      name: string | required=true
      settings: map[string]string | required=true
      typekroArtifactBindings: map[string]map[string]string
