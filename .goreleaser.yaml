# CONTRIBUTING.md has the release steps.
version: 2
project_name: catcher

builds:
  - main: ./cmd/catcher
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.releaseVersion=v{{ .Version }}"]
    hooks:
      post:
        - packaging/after-build {{ .Os }} {{ .Arch }} {{ .Version }} "{{ .Path }}"

archives:
  - name_template: "catcher_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - CHANGELOG.md
      - src: "{{ dir .ArtifactPath }}/THIRD_PARTY_NOTICES.txt"
        strip_parent: true

checksum:
  name_template: checksums.txt

snapshot:
  # Both npm and pip accept this form.
  version_template: "{{ incpatch .Version }}-dev.{{ .Timestamp }}"

changelog:
  disable: true

release:
  header: CHANGELOG.md, in each archive, says what is new and what you must change.
