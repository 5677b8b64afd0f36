version: 2
project_name: dropout
dist: dist/archives

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/dropout
    env: [CGO_ENABLED=0]
    goos: [linux]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/dropout-operator/dropout-operator/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files: [LICENSE, README.md, CHANGELOG.md, docs, examples]

sboms:
  - artifacts: archive

release:
  disable: true

changelog:
  disable: true
