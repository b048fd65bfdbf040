version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - ginkgolinter
    - gochecknoinits
    - gocritic
    - intrange
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    # Imports run one way: cmd -> reports -> harness -> golden, faults -> engine -> skills -> internal.
    # Each rule shuts the whole module, then opens the layers that may be used, so a new folder starts shut.
    depguard:
      rules:
        cmd:
          files: ["${base-path}/cmd/**"]
          list-mode: lax
          deny: &module
            - pkg: github.com/skilldrill/skilldrill/
              desc: imports run one way; see .golangci.yml
          allow:
            - github.com/skilldrill/skilldrill/cmd
            - github.com/skilldrill/skilldrill/schemas
            - &reports github.com/skilldrill/skilldrill/reports
            - &harness github.com/skilldrill/skilldrill/harness
            - &golden github.com/skilldrill/skilldrill/golden
            - &faults github.com/skilldrill/skilldrill/faults
            - &engine github.com/skilldrill/skilldrill/engine
            - &skills github.com/skilldrill/skilldrill/skills
            - &internal github.com/skilldrill/skilldrill/internal
        reports:
          files: ["${base-path}/reports/**"]
          list-mode: lax
          deny: *module
          allow: [*reports, *harness, *golden, *faults, *engine, *skills, *internal]
        reports-start-nothing:
          files: ["${base-path}/reports/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/skilldrill/skilldrill/harness/tasks$
              desc: reports only draw; harness/tasks/taskview has what they may show of a task
        real-tasks:
          files: ["${base-path}/harness/tasks/**"]
          list-mode: lax
          deny:
            - pkg: github.com/skilldrill/skilldrill/harness/runner
              desc: real tasks never import the test runner
            - pkg: github.com/skilldrill/skilldrill/harness$
              desc: it imports the test runner, which real tasks never do
        harness:
          files: ["${base-path}/harness/**"]
          list-mode: lax
          deny: *module
          allow: [*harness, *golden, *faults, *engine, *skills, *internal]
        golden:
          files: ["${base-path}/golden/**"]
          list-mode: lax
          deny: *module
          allow: [*golden, *engine, *skills, *internal]
        faults:
          files: ["${base-path}/faults/**"]
          list-mode: lax
          deny: *module
          allow: [*faults, *engine, *skills, *internal]
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          list-mode: lax
          deny: *module
          allow: [*engine, *skills, *internal]
        # The engine's specs run against the stubs; its code may not know of them.
        engine-specs:
          files: ["${base-path}/engine/**_test.go"]
          list-mode: lax
          deny: *module
          allow: [*faults, *engine, *skills, *internal]
        skills:
          files: ["${base-path}/skills/**"]
          list-mode: lax
          deny: *module
          allow: [*skills, *internal]
        internal:
          files: ["${base-path}/internal/**"]
          list-mode: lax
          deny: *module
          allow: [*internal]
        # These see the product as a user does: through its binary.
        outside:
          files: ["${base-path}/bench/**", "${base-path}/services/**"]
          list-mode: lax
          deny: *module
          allow: [github.com/skilldrill/skilldrill/faults/modelstub] # a scripted model for them to ask
    ginkgolinter:
      forbid-focus-container: true
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      # Ginkgo and Gomega are made to be dot-imported.
      - path: _test\.go$
        linters: [revive]
        text: dot-imports

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/skilldrill/skilldrill]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
