version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - rowserrcheck
    - unconvert
  exclusions:
    generated: lax
    presets:
      - std-error-handling
    paths:
      - node_modules
formatters:
  enable:
    - gofmt
