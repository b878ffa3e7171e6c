# Only Applications that name the plugin use it, and the others cost no upload. The sidecar reads this key.
configs:
  params:
    kustard.discovery: "off"
