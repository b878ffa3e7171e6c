apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: kustard
spec:
  init:
    command: [kustard, init]
  generate:
    command: [kustard, generate]
  # To turn discovery off, remove this section. Applications that name the plugin then need no match.
  discover:
    find:
      command: [kustard, discover]
  parameters:
    dynamic:
      command: [kustard, parameters]
