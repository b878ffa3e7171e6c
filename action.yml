name: kustard
description: Shows what a pull request does to each Argo CD Application or kustomization, checks the result, and keeps one comment up to date.
branding:
  icon: git-pull-request
  color: yellow

inputs:
  apps:
    description: The files and folders that define Applications, one on each line. Without any, folders are compared.
    default: ""
  paths:
    description: Without apps, the folders in which to look for kustomizations, one on each line.
    default: "."
  flags:
    description: More flags for both commands, one on each line, such as --enable-helm or --clusters=clusters.yaml.
    default: ""
  diff-flags:
    description: More flags for kustard diff, one on each line, such as --exclude=sandbox.
    default: ""
  check-flags:
    description: More flags for kustard check, one on each line, such as --kube-version=1.31.
    default: ""
  check:
    description: Whether to run kustard check.
    default: "true"
  from:
    description: The revision to compare with. The default is the merge base with the pull request's target branch.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request. The job's summary has the same text either way.
    default: "true"
  comment-id:
    description: Tells the comments apart when several jobs use this action on one pull request.
    default: review
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}
  working-directory:
    description: The folder that holds the checkout.
    default: "."

outputs:
  different:
    description: '"true" if the change does something to an app.'
    value: ${{ steps.review.outputs.different }}

runs:
  using: composite
  steps:
    - name: Build kustard
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent bundle
    - name: Review the change
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REVIEW_INPUTS: ${{ toJSON(inputs) }}
        # Otherwise the tsconfig.json of the repository under review would count.
        TSX_TSCONFIG_PATH: ${{ github.action_path }}/tsconfig.json
      run: node --import "$GITHUB_ACTION_PATH/node_modules/tsx/dist/loader.mjs" "$GITHUB_ACTION_PATH/.github/action/main.ts"
