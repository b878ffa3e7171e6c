# Save this as .github/workflows/kustard.yaml in the repository that Argo CD deploys.
name: Review
on: pull_request

permissions:
  contents: read
  pull-requests: write

# An older run must not overwrite the comment of a newer one.
concurrency:
  group: kustard-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  kustard:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      # Name your copy of kustard's repository, and a commit of it.
      - uses: acme/kustard@main
        with:
          apps: argocd
          flags: --enable-helm
