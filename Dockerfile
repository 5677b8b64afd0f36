ARG GO_IMAGE=golang:1.26

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
ARG TARGETARCH
ARG VERSION=dev
ARG GOFLAGS=-trimpath
WORKDIR /empty
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOARCH=$TARGETARCH go build -buildvcs=false -o /dropout \
    -ldflags "-s -w -X github.com/dropout-operator/dropout-operator/internal/version.release=$VERSION" ./cmd/dropout

# Time zones are compiled into the binary.
FROM scratch
LABEL org.opencontainers.image.title=dropout-operator org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /dropout /dropout
USER 65532:65532
ENTRYPOINT ["/dropout"]
