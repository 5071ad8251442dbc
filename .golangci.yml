version: "2"

linters:
  default: standard
  disable: [govet] # .ci/run has go vet itself
  enable: [depguard, errorlint, misspell, nilerr, revive, unconvert]
  settings:
    errcheck:
      # A buffered writer keeps its first error for Flush, and a failed close of
      # something that was only read loses nothing.
      exclude-functions:
        - fmt.Fprint(*bufio.Writer)
        - fmt.Fprintf(*bufio.Writer)
        - fmt.Fprintln(*bufio.Writer)
    depguard:
      rules:
        below-ui:
          files: ["**/cube/**", "**/query/**", "**/runner/**", "**/themes/**", "**/samples/**"]
          deny: [{pkg: srmlab/ui, desc: imports run downward}]
        below-runner:
          files: ["**/cube/**", "**/query/**", "**/themes/**", "**/samples/**"]
          deny: [{pkg: srmlab/runner, desc: imports run downward}]
        below-query:
          files: ["**/cube/**", "**/themes/**", "**/samples/**"]
          deny: [{pkg: srmlab/query, desc: imports run downward}]
        below-cube:
          files: ["**/cube/value/**", "**/cube/sheet/**", "**/themes/**", "**/samples/**"]
          deny:
            - {pkg: srmlab/cube$, desc: imports run downward}
            - {pkg: srmlab/cube/format, desc: imports run downward}
        one-door-to-tree-sitter:
          files: ["$all", "!**/cube/syntax/**"]
          deny: [{pkg: github.com/smacker/go-tree-sitter, desc: use cube/syntax}]
        one-door-to-duckdb:
          files: ["$all", "!$test", "!**/cube/internal/duck/**"]
          deny:
            - {pkg: database/sql$, desc: use cube/internal/duck}
            - {pkg: github.com/duckdb, desc: use cube/internal/duck}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-same-issues: 0
