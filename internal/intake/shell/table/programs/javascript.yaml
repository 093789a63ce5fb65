# The runtimes and package managers of JavaScript.

node nodejs tsx ts-node:
  syntax: front
  flags:
    -e --eval -p --print: code supplies last
    -r --require --import --loader --experimental-loader: preload
    --env-file: read
    --test: builds dry
    --run: text builds dry
    --inspect --inspect-brk -i --interactive: unreadable
    -C --conditions --input-type --title --test-name-pattern --test-reporter -P --project: text
    -v --version: dry
  operands: run, mention...
  default: "-"
deno:
  commands:
    run: {syntax: front, does: builds, operands: "package run, mention..."}
    test task bench check lint: {does: builds, operands: source fetched...}
    compile: {does: builds, flags: {-o --output: create}, operands: source fetched...}
    fmt: {does: changes, operands: write...}
    eval repl: {does: unreadable}
    publish: {does: publish}
npm pnpm yarn: &npm
  flags:
    --prefix -C --dir --cwd: chdir
    --registry: registry
    --cache: create
    -g --global: system
    --location: text system
    -w --workspace --filter -F --loglevel --tag: text
    --script-shell --userconfig --globalconfig --node-options: code
  does: builds
  commands:
    help ls list why explain root bin prefix fund: {flags: {-g --global: ""}}
    view info show search outdated ping: {contacts: npmjs.org}
    install i ci add update up upgrade dedupe prune rebuild remove rm uninstall un audit:
      does: builds changes
      contacts: npmjs.org
      flags: {-w -D -P -E -O: ""}
      operands: package...
    init create: {does: changes, operands: code}
    pack version pkg: {does: builds changes, flags: {--pack-destination: create}}
    exec x dlx: &npx
      syntax: front
      does: builds
      contacts: npmjs.org
      flags: {-p --package: code, -c --call: shell, --registry: registry, -y --yes --no-install: ""}
      handler: run-package
    publish: {does: builds publish, flags: {--dry-run: dry}}
    unpublish deprecate dist-tag owner access team org npm: {does: publish}
    login logout adduser token: {does: credential}
    link unlink global explore: {does: system}
    cache: {commands: {ls list dir verify: {}, "*": {does: system}}}
    config c set get: {commands: {get list ls: {operands: resource...}, "*": {does: plant}}}
    "*": {does: builds, handler: script-or-tool}
bun:
  <<: *npm
  flags: {--cwd: chdir, --registry: registry, -g --global: system, -e --eval -p --print: code, -r --preload: preload}
npx pnpx bunx: *npx
nodemon: {syntax: front, does: builds, flags: {-x --exec: shell, -w --watch -e --ext -i --ignore: text}, operands: "source, mention..."}
prisma drizzle-kit knex:
  commands:
    generate format validate check version: {does: builds changes}
    "*": {does: builds system}
