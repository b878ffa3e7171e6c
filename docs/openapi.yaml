openapi: 3.1.0
info:
  title: kustard
  version: "1"
  description: The HTTP routes of `kustard serve`.
  license:
    name: Apache-2.0
    identifier: Apache-2.0
servers:
  - url: http://127.0.0.1:8086
paths:
  /healthz:
    get:
      operationId: health
      summary: Whether the server runs. Builds never hold up the answer.
      responses:
        "200":
          description: It runs.
  /readyz:
    get:
      operationId: readiness
      summary: Whether the server takes new requests.
      responses:
        "200":
          description: It does.
        "503":
          description: It is starting or draining.
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus.
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: { type: string }
  /v1/render:
    post:
      operationId: render
      summary: Render an app from git, as the plugin would.
      description: >-
        The route exists only when KUSTARD_API_TOKEN is set. The repository and its remote bases must be among the
        allowed remotes. The objects are for reading, not for applying, because Secret values are masked and
        SOPS files are not decrypted.
      security:
        - token: []
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RenderRequest" }
            example:
              repoURL: https://github.com/acme/shop.git
              revision: refs/pull/42/head
              path: overlays/production
              parameters:
                - { name: images, array: ["shop=ghcr.io/acme/shop:1.4.0"] }
      responses:
        "200":
          description: The app's objects, in the order of kustomize's output.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Rendered" }
        "400": { $ref: "#/components/responses/Failure", description: The body is not a RenderRequest. }
        "401": { $ref: "#/components/responses/Failure", description: The token is missing or wrong. }
        "404": { $ref: "#/components/responses/Failure", description: The server has no token. }
        "413":
          $ref: "#/components/responses/Failure"
          description: The body is over 1 MiB, or the build is over a limit other than timeout.
        "422":
          $ref: "#/components/responses/Failure"
          description: The repository is not allowed or cannot be fetched, or the app does not build.
        "429": { $ref: "#/components/responses/Failure", description: The queue is full. See Retry-After. }
        "500": { $ref: "#/components/responses/Failure", description: kustard has a fault of its own. }
        "503": { $ref: "#/components/responses/Failure", description: The server is shutting down. }
        "504": { $ref: "#/components/responses/Failure", description: The request is over the limit timeout. }
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The value of KUSTARD_API_TOKEN.
  responses:
    Failure:
      description: What went wrong.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: string
                description: Text for a person. An error in an app starts with its file and line.
  schemas:
    RenderRequest:
      type: object
      additionalProperties: false
      required: [repoURL]
      properties:
        repoURL:
          type: string
          description: A git URL, over HTTP, HTTPS or SSH. A user and password in it serve this request only.
        revision:
          type: string
          default: HEAD
          description: A branch, tag, ref or commit. ARGOCD_APP_REVISION is the commit that it names.
        path:
          type: string
          default: "."
          description: The app's folder in the repository. One without a kustomization is read as a plain directory.
        parameters:
          type: array
          description: As in an Application's spec.source.plugin.parameters.
          items:
            type: object
            required: [name]
            properties:
              name: { type: string }
              string: { type: string }
              array: { type: array, items: { type: string } }
              map: { type: object, additionalProperties: { type: string } }
        env:
          type: array
          description: As in an Application's spec.source.plugin.env. A value may use the build variables, $KUBE_VERSION and $KUBE_API_VERSIONS.
          items:
            type: object
            additionalProperties: false
            required: [name, value]
            properties:
              name: { type: string, pattern: '^\w+$' }
              value: { type: string }
        appName:
          type: string
          description: Sets ARGOCD_APP_NAME.
        namespace:
          type: string
          description: The Application's destination. It sets ARGOCD_APP_NAMESPACE, and moves no object.
        kubeVersion:
          type: string
          description: The cluster's version, for Helm charts and KUBE_VERSION. As in Argo CD, v1.31.2-eks.1 becomes 1.31.2.
        apiVersions:
          type: array
          items: { type: string }
          description: The cluster's API versions, for Helm charts and KUBE_API_VERSIONS.
    Rendered:
      type: object
      required: [objects, warnings]
      properties:
        objects:
          type: array
          items: { type: object }
          description: Kubernetes objects. A Secret's values read "(hidden)".
        warnings:
          type: array
          items:
            type: object
            required: [code, message]
            properties:
              code: { type: string, examples: [deprecated, no-match, kept, skipped] }
              message: { type: string }
              file: { type: string }
              line: { type: integer }
              hint: { type: string }
