# A web application with an optional database. It has three errors and a warning, on purpose.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: web-app
spec:
  schema:
    apiVersion: v1alpha1
    group: platform.example.com
    kind: WebApp
    spec:
      image: string | required=true
      replicas: integer | default=2 minimum=1
      port: integer | default=8080
      database: boolean | default=false
    status:
      url: http://${servcie.spec.clusterIP}
      ready: ${web.status.availableReplicas >= schema.spec.replicas}
  resources:
    - id: db
      includeWhen:
        - ${schema.spec.database}
      template:
        apiVersion: platform.example.com/v1alpha1
        kind: Database
        metadata:
          name: ${schema.metadata.name}
        spec:
          size: small
    - id: web
      readyWhen:
        - ${web.status.availableReplicas > 0}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}
        spec:
          replicas: ${schema.spec.replicas}
          selector:
            matchLabels:
              app: ${schema.metadata.name}
          template:
            metadata:
              labels:
                app: ${schema.metadata.name}
            spec:
              containers:
                - name: web
                  image: ${schema.spec.image}
                  command: [sh, -c]
                  args:
                    - |
                      mkdir -p ${HOME}/cache
                      exec serve --listen :${schema.spec.port}
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: ${web.metadata.name}
        spec:
          selector:
            app: ${schema.metadata.name}
            kro.run/node-id: web
          ports:
            - port: 80
              targetPort: ${schema.spec.port}
