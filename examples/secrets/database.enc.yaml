apiVersion: v1
kind: Secret
metadata:
    name: database
    annotations:
        kustomize.config.k8s.io/needs-hash: "true"
stringData:
    PASSWORD: ENC[AES256_GCM,data:2FFzICUL9FqeGYZxGw==,iv:tmjMQVMVMvADDr1tQkY+T4aZMrbJbW64wQgfFCQylCs=,tag:ldLeF1O5FI2uSnH4EggpYw==,type:str]
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBtdVMvSXJtMk82cHovSFEv
            SVhXOEdkUDUyRVVHWFlYOU5BdGUrUHRUcEVZCkdodUpvUnVTeFhLdXFFYXhUMDRp
            TEFoQWlhQVJ1SHhUeTVyLzhSTGhYdG8KLS0tIFlGV1ZBR1FaK2h1MkN4bTk4NmNY
            dVp6K0pHaWU4NmhCenl5ZkNjbGxRNHcKgcK7f76Ha4cZwdbwKeQOKb52JZLrODdw
            bcS5TdxBX5UOqiOZl3HSvFJ4Qnx9LxPBCqRKA9WQetDTnJ7r1RGXIA==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1u5r3lk67lhtm8kr8vc7dkh4kx83lpujqrwmw2wzgtae5pkkq692stuv38h
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-25T17:54:28Z"
    mac: ENC[AES256_GCM,data:R1kIEjoDU4UMjFPUgr4BhA1+mgUm7NSu1G72zCypF6pecW9Nuzv3PzHUAF+oZie9lZU9eWoQnvw2A4D2munPGu9pUaaapji11WdE9FSHMCGST2CLkzKwpeRc5Jeh3lOdscqrZnG84e3mCFopFLjmFYneIqKdLeFz6XclzXdFBoM=,iv:Z3Ai4wL+m9vLT/s1zgW3UGTEeuFps2UN2ZjmFKL1Qyo=,tag:ZJytVq7g/7Qw4xU6Aj77eA==,type:str]
    version: 3.13.1
