# Objects that a kube-apiserver accepts, with many different fields. The tests break them one field at a time.
# With cases.jsonl the folder is also a suite for bench/accuracy.ts.
resources:
  - workloads.yaml
  - network.yaml
  - cluster.yaml
  - widgets.yaml
