apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns: [{ name: Size, type: string, jsonPath: .spec.size }]
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{ rule: "!self.metadata.name.startsWith('kube-')", message: the name is reserved }]
          properties:
            status: { type: object, required: [ready], properties: { ready: { type: boolean } } }
            spec:
              type: object
              required: [size, max]
              x-kubernetes-validations:
                - {
                    rule: self.min <= self.max,
                    fieldPath: .min,
                    messageExpression: "self.max == 10 ? 'at most 10' : 'at most max'",
                  }
                - { rule: self.size == oldSelf.size, message: size cannot change }
                - { rule: "!has(self.dry__dash__run) || !self.dry__dash__run || self.min == 0" }
                - { rule: "self.?namespace.orValue('') != 'kube-system'" }
              properties:
                size: { type: string, enum: [small, large] }
                min: { type: integer, format: int32, minimum: 0 }
                max: { type: integer, default: 10 }
                ratio:
                  {
                    type: number,
                    maximum: 1,
                    exclusiveMaximum: true,
                    x-kubernetes-validations: [{ rule: self >= 0.0 }],
                  }
                dry-run: { type: boolean }
                namespace: { type: string }
                code: { type: string, pattern: "^(?i)[a-z]+$", maxLength: 5 }
                since: { type: string, format: date-time }
                note: { type: string, nullable: true }
                every:
                  { type: string, format: duration, x-kubernetes-validations: [{ rule: "self >= duration('1m')" }] }
                disk:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - rule: "type(self) == int || quantity(self).isLessThan(quantity('1Ti'))"
                tags:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: { type: string, maxLength: 99 }
                  x-kubernetes-validations: [{ rule: "self.all(tag, tag.matches('^(?i)([a-z]+)+$'))" }]
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties: { port: { type: integer }, protocol: { type: string, default: TCP } }
                source:
                  type: object
                  oneOf: [{ required: [url] }, { required: [secretRef] }]
                  properties:
                    url:
                      {
                        type: string,
                        maxLength: 200,
                        x-kubernetes-validations: [{ rule: "url(self).getScheme() == 'https'" }],
                      }
                    secretRef: { type: object, properties: { name: { type: string } } }
                limits: { type: object, additionalProperties: { type: integer } }
                values: { type: object, x-kubernetes-preserve-unknown-fields: true }
                template:
                  { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
    - { name: v1alpha1, served: false, storage: false, schema: { openAPIV3Schema: { type: object } } }
---
apiVersion: example.com/v1
kind: Widget
metadata: { name: first }
spec:
  size: small
  min: 1
  ratio: 0
  dry-run: false
  namespace: shop
  code: Ab
  since: "2025-01-31T12:00:00Z"
  note: null
  every: 5m
  disk: 10Gi
  tags: [Red, blue]
  ports: [{ port: 80 }, { port: 80, protocol: UDP }]
  source: { url: "https://example.com" }
  limits: { a: 1 }
  values: { anything: [1, { goes: null }] }
  template: { apiVersion: v1, kind: ConfigMap, metadata: { name: inner }, data: {} }
status: {}
