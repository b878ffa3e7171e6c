ARG NODE_IMAGE=node:24-trixie-slim

# Built on the target platform, because the bundle holds bytecode for one Node and one architecture.
FROM ${NODE_IMAGE} AS build
WORKDIR /opt/kustard
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY src src
RUN npm run bundle && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM scratch AS helm-amd64
ADD --checksum=sha256:c306b46f719b0a4da32d0f78ee21bf90ce8d602f15b22ab753f0674d1670a7f3 \
    https://get.helm.sh/helm-v4.2.4-linux-amd64.tar.gz /helm.tar.gz

FROM scratch AS helm-arm64
ADD --checksum=sha256:564de2191b881e9f71b5606b25345821ea1682f06ab90499d3ab22b530176da1 \
    https://get.helm.sh/helm-v4.2.4-linux-arm64.tar.gz /helm.tar.gz

FROM helm-${TARGETARCH} AS helm-archive

FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS helm
ARG TARGETARCH
COPY --from=helm-archive /helm.tar.gz /
RUN tar -xzf /helm.tar.gz -C /usr/local/bin --no-same-owner --strip-components=1 "linux-${TARGETARCH}/helm"

FROM ${NODE_IMAGE}
# 999 is the repo-server's user, who must be able to open the sockets. ssh needs it to have a name.
RUN groupadd --gid 999 argocd \
 && useradd --system --uid 999 --gid 999 --home-dir /home/argocd argocd \
 && apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
 && rm -rf /var/lib/apt/lists/*

# The last two links lead into volumes of the repo-server's pod: git's askpass program, and Argo CD's known hosts.
RUN install -d /home/argocd/cmp-server/config \
 && install -d -o 999 -g 999 /home/argocd/cmp-server/plugins /var/cache/kustard \
 && ln -s /opt/kustard/dist/kustard.cjs /usr/local/bin/kustard \
 && ln -s /var/run/argocd/argocd-cmp-server /usr/local/bin/argocd \
 && ln -s /app/config/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts

COPY --from=helm /usr/local/bin/helm /usr/local/bin/helm
COPY --from=build /opt/kustard/node_modules /opt/kustard/node_modules
COPY --from=build /opt/kustard/dist /opt/kustard/dist
COPY package.json LICENSE /opt/kustard/
COPY plugin.yaml /home/argocd/cmp-server/config/plugin.yaml

ENV NODE_ENV=production KUSTARD_CACHE_DIR=/var/cache/kustard
USER 999:999
WORKDIR /home/argocd
EXPOSE 8086
# Node reaps no orphans, and a cancelled git or helm can leave some.
ENTRYPOINT ["tini", "--", "kustard"]
CMD ["serve"]
