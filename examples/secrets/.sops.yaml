creation_rules:
  - encrypted_regex: ^(data|stringData)$
    age: age1u5r3lk67lhtm8kr8vc7dkh4kx83lpujqrwmw2wzgtae5pkkq692stuv38h
