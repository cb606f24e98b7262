# Compiles on the builder's own CPU, for TARGETARCH. The classic builder sets neither; see docs/docker.md.
ARG BUILDER=${BUILDPLATFORM:-linux/amd64}
FROM --platform=$BUILDER golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w -X main.releaseVersion=$VERSION" \
    -o /out/usr/local/bin/catcher ./cmd/catcher

# The other files are made here too, so that the last stage runs nothing and needs no emulator for another CPU.
WORKDIR /out/usr/share/doc/catcher
RUN cp /src/LICENSE . && \
    GOARCH=$TARGETARCH /src/packaging/notices > THIRD_PARTY_NOTICES.txt && \
    cat /src/packaging/image-notices.txt >> THIRD_PARTY_NOTICES.txt
WORKDIR /out
RUN ln -s usr/local/bin/catcher mailpit && \
    for name in MailHog sendmail mhsendmail; do ln -s catcher usr/local/bin/$name; done
# A new volume takes its owner and mode from this folder, so that any user can write to it.
RUN mkdir /volume && mkdir -m 777 /volume/data

# BusyBox brings the sh, wget and nc that existing health checks call.
FROM busybox:1.37-musl
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
COPY --from=build --chown=65534:65534 /volume/ /
# Changes defaults only (all interfaces, /data/catcher.db), so that MP_* and MH_* variables can still override them.
ENV CATCHER_IN_CONTAINER=true
VOLUME /data
EXPOSE 1025 1110 8025
HEALTHCHECK --interval=2s --timeout=3s --retries=15 CMD ["catcher", "health"]
# There is no USER: catcher starts as root to open others' key files and volumes, then changes to an ordinary user.
ENTRYPOINT ["catcher"]
