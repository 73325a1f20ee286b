version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [lll]
  settings:
    lll:
      line-length: 160
  exclusions:
    rules:
      # A struct tag cannot be wrapped.
      - linters: [lll]
        source: '`json:"'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
