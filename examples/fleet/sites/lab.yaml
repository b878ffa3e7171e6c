site: lab
stage: staging
version: 1.5.0
