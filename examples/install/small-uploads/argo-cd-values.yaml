# Makes the repo-server send less to every plugin. Helm replaces lists, so join repoServer.env with your own by hand.
configs:
  params:
    reposerver.plugin.tar.exclusions: .git
    reposerver.plugin.use.manifest.generate.paths: "true"
repoServer:
  env:
    - name: ARGOCD_CMP_CHUNK_SIZE
      value: "65536"
