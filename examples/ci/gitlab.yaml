# Add this job to .gitlab-ci.yml in the repository that Argo CD deploys.
kustard:
  image: { name: "registry.example/kustard:0.1.0", entrypoint: [""] }
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    # The image's user does not own the checkout, and git wants to be told that this is safe.
    GIT_CONFIG_COUNT: "1"
    GIT_CONFIG_KEY_0: safe.directory
    GIT_CONFIG_VALUE_0: $CI_PROJECT_DIR
  script:
    # Status 1 only says that something differs.
    - kustard diff --apps argocd --from "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format markdown
      --source-url "$CI_PROJECT_URL/-/blob/$CI_COMMIT_SHA" > kustard.md || test $? = 1
    - kustard check --apps argocd --from "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    expose_as: kustard review
    paths: [kustard.md]
