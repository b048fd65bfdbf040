FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=unknown
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/skilldrill ./cmd/skilldrill \
    && .ci/licenses /out/licenses

# git is for --changed and shared skills, and the certificates are for hosted models.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home skilldrill \
    && install -d -o skilldrill /project
COPY --from=build /out/skilldrill /usr/local/bin/
COPY --from=build /out/licenses /usr/share/doc/skilldrill/licenses
USER 1000
WORKDIR /project
ENTRYPOINT ["skilldrill"]
