# Where else a Service is named, so that `namePrefix` and `nameSuffix` reach --peer and the route.
nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - { kind: Deployment, path: spec/template/spec/containers/env/value }
      - { kind: HTTPRoute, path: spec/rules/backendRefs/name }
