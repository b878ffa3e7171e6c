ARG NODE_IMAGE=node:24-trixie-slim

FROM scratch AS downloads-amd64
ADD --checksum=sha256:c306b46f719b0a4da32d0f78ee21bf90ce8d602f15b22ab753f0674d1670a7f3 \
    https://get.helm.sh/helm-v4.2.4-linux-amd64.tar.gz /helm.tar.gz
ADD --checksum=sha256:759c656fbd9c11e6a47784ecbeac6ad1eb16a9e76d202e51163ab78504848862 \
    https://get.helm.sh/helm-v3.19.4-linux-amd64.tar.gz /helm3.tar.gz
ADD --checksum=sha256:620a9d7e3352ababeca6908cea24a6e8b14ce89a448ddbd3f94f1ef3398f470a \
    https://github.com/getsops/sops/releases/download/v3.13.1/sops-v3.13.1.linux.amd64 /sops

FROM scratch AS downloads-arm64
ADD --checksum=sha256:564de2191b881e9f71b5606b25345821ea1682f06ab90499d3ab22b530176da1 \
    https://get.helm.sh/helm-v4.2.4-linux-arm64.tar.gz /helm.tar.gz
ADD --checksum=sha256:9e1064f5de43745bdedbff2722a1674d0397bc4b4d8d8196d52a2b730909fe62 \
    https://get.helm.sh/helm-v3.19.4-linux-arm64.tar.gz /helm3.tar.gz
ADD --checksum=sha256:19576fb1734dbf8fb77eda0cf0f3a2218f99bf4d33b814318e5e10d6babb9820 \
    https://github.com/getsops/sops/releases/download/v3.13.1/sops-v3.13.1.linux.arm64 /sops

# Without access to those hosts, give the three files as --build-context downloads=FOLDER.
FROM downloads-${TARGETARCH} AS downloads

FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS programs
ARG TARGETARCH
WORKDIR /programs
COPY --from=downloads /helm.tar.gz /helm3.tar.gz /sops /downloads/
RUN for name in helm helm3; do \
      tar -xzOf "/downloads/$name.tar.gz" "linux-${TARGETARCH}/helm" > "$name" || exit; \
    done \
 && cp /downloads/sops . \
 && chmod 755 helm helm3 sops

# Built on the target platform, because the bundle holds bytecode for one Node and one architecture.
FROM ${NODE_IMAGE} AS build
WORKDIR /opt/kustard
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY --from=programs /programs /usr/local/bin
COPY tsconfig.json ./
COPY src src
RUN npm run bundle \
 && npx tsx src/tools/self-contained.ts /opt/in-place /kustard \
 && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE}
# 999 is the repo-server's user, who must be able to open the sockets. ssh needs it to have a name.
# Argo CD's ssh command for a repository with a proxy runs connect-proxy.
RUN groupadd --gid 999 argocd \
 && useradd --system --uid 999 --gid 999 --home-dir /home/argocd argocd \
 && apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates connect-proxy git openssh-client tini \
 && rm -rf /var/lib/apt/lists/*

# The last two links lead into volumes of the repo-server's pod: git's askpass program, and Argo CD's known hosts.
RUN install -d /home/argocd/cmp-server/config \
 && install -d -o 999 -g 999 /home/argocd/cmp-server/plugins /var/cache/kustard \
 && ln -s /opt/kustard/dist/kustard.cjs /usr/local/bin/kustard \
 && ln -s /var/run/argocd/argocd-cmp-server /usr/local/bin/argocd \
 && ln -s /app/config/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts

COPY --from=programs /programs /usr/local/bin
COPY --from=build /opt/kustard/node_modules /opt/kustard/node_modules
COPY --from=build /opt/kustard/dist /opt/kustard/dist
# Links to all that kustard needs in kustomize's place. The init container copies what they lead to into /kustard.
COPY --from=build /opt/in-place /opt/in-place
COPY package.json LICENSE /opt/kustard/
COPY plugin.yaml /home/argocd/cmp-server/config/plugin.yaml

ENV NODE_ENV=production KUSTARD_CACHE_DIR=/var/cache/kustard
USER 999:999
WORKDIR /home/argocd
EXPOSE 8086
# Node reaps no orphans, and a cancelled git or helm can leave some.
ENTRYPOINT ["tini", "--", "kustard"]
CMD ["serve"]
