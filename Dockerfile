# Compiles on the builder's own CPU, for TARGETARCH. The classic builder sets neither; see docs/docker.md.
ARG BUILDER=${BUILDPLATFORM:-linux/amd64}
FROM --platform=$BUILDER golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/usr/local/bin/catcher ./cmd/catcher
# Links are made here so that the last stage runs nothing, and so needs no emulator for another CPU.
RUN mkdir /data && cd /out && ln -s usr/local/bin/catcher mailpit && \
    for name in MailHog sendmail mhsendmail; do ln -s catcher usr/local/bin/$name; done

# BusyBox brings the sh, wget and nc that existing health checks call.
FROM busybox:1.37-musl
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
# A new volume takes its owner from this folder.
COPY --from=build --chown=65534:65534 /data /data
USER 65534:65534
# Changes defaults only (all interfaces, /data/catcher.db), so that MP_* and MH_* variables can still override them.
ENV CATCHER_IN_CONTAINER=true
VOLUME /data
EXPOSE 1025 8025
HEALTHCHECK --interval=2s --timeout=3s --retries=15 CMD ["catcher", "health"]
ENTRYPOINT ["catcher"]
