# Test runners, linters, formatters and bundlers. Most load the project's own
# configuration, which is code. A formatter's directory counts as one write.

pytest py.test unittest nose2 ctest:
  does: builds
  flags:
    -k -m -p -n -W -r --tb --maxfail --durations --timeout --deselect --ignore -R: text
    -o --override-ini: text
    -c --rootdir: source
    --junitxml --junit-xml --log-file: create
    --basetemp: delete destroy
  operands: source...
coverage:
  commands:
    run: {syntax: front, does: builds, flags: {-m: module supplies last, --source --omit --include: text, --data-file: create}, operands: "run, mention..."}
    report html xml json lcov combine erase: {does: builds changes, flags: {-o -d --directory: create}}
jest vitest mocha ava playwright cypress karma nyc rspec phpunit pest bats gotestsum ginkgo c8 prove:
  does: builds
  flags:
    -t --testNamePattern -g --grep -e --example --reporter --filter: text
    -c --config -r --require --rootDir: source
    --outputFile --output --coverageDirectory --junitfile: create
  operands: source...
tsc vue-tsc vite webpack esbuild rollup parcel next nuxt astro ng babel swc tsup postcss tailwindcss sass wasm-pack:
  does: builds
  flags: {-p --project -c --config: source, -o --outDir --outFile --outdir --outfile --out-dir --out-file --output --output-path: create}
  operands: goal...

mypy pyright pylint flake8 pycodestyle pyflakes bandit staticcheck govulncheck gosec revive errcheck deadcode ty basedpyright vulture pip-audit phpstan clang-tidy cppcheck knip:
  does: builds
  flags: {--config --config-file --rcfile: source, --output --output-file: create, --init-hook --python-executable: code}
  operands: source...
benchstat javap gcov: {operands: mention...}
gopls: {does: builds, flags: {-w -write: in-place}, operands: "text, read..."}
shellcheck yamllint hadolint actionlint: {flags: {-e -s -f -S -d: text}, operands: read...}
eslint stylelint markdownlint markdownlint-cli2 oxlint rubocop standardrb biome codespell typos:
  does: builds
  flags:
    --fix --write --apply -a -A -w --autocorrect --autocorrect-all: in-place
    -c --config -r --require: source
    -o --output-file --out: create
    -f --format --ext --max-warnings --rule: text
  operands: read...
  default: .
golangci-lint:
  flags: {-c --config: read, --fix: changes}
  commands:
    version linters help config cache: {}
    run: {does: builds, operands: source...}
    fmt: {does: builds changes}
pre-commit pre_commit:
  commands:
    run autoupdate validate-config: {does: builds changes}
    install init-templatedir: {does: plant}
husky lefthook: {does: plant}

gofmt goimports gofumpt:
  syntax: words
  flags: {-w: in-place, -l: "", -d: alters, -r -local: text, -cpuprofile: create}
  operands: read...
  handler: gofmt
shfmt: {syntax: words, flags: {-w -write: in-place, -i -ln: text}, operands: read...}
clang-format clang-format# yapf autopep8: {flags: {-i --in-place: in-place, --style: text}, operands: read...}
prettier:
  does: builds
  flags: {-w --write: in-place, --config --plugin: source, --ignore-path: read, --parser --log-level: text}
  operands: read...
black isort rustfmt stylua:
  does: in-place
  flags: {-l --line-length -t --target-version --profile --edition --exclude: text, --config: mention}
  operands: read...
ruff:
  flags: {--config: mention, --select --ignore --extend-select --line-length --output-format --exclude: text, -o --output-file --cache-dir: create}
  commands:
    version rule linter config: {}
    check: {flags: {--fix --fix-only --add-noqa: in-place}, operands: read..., default: .}
    format: {does: in-place, operands: read..., default: .}
