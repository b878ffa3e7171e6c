site: berlin
stage: production
version: 1.4.2
