# Interpreters, compilers, build tools and package managers. "builds" runs the
# code of the project in the working directory; their own caches are left out.

python python# pypy pypy#:
  syntax: front
  flags:
    -c: code supplies last
    -m: module supplies last builds
    -W -X --check-hash-based-pycs: text
    -V --version -h: last
    -i: unreadable
  operands: &script run, mention...
  default: "-"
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
  operands: *script
  default: "-"
perl perl#:
  syntax: front
  flags: {-e -E: code supplies, -M -m: code, -I: search, -i: text attached in-place, -F -x: code attached, -v -V: last}
  operands: run, read...
  default: "-"
ruby:
  syntax: front
  flags: {-e: code supplies, -r: preload, -I: search, -C: chdir, -i: text attached in-place, -v: dry}
  operands: run, read...
  default: "-"
php php#: {syntax: front, flags: {-r -R -B -E -d: code supplies, -S: text system last, -v -m: last}, operands: *script, default: "-"}
lua luajit rscript julia elixir groovy: {syntax: front, flags: {-e -E --eval: code supplies, -v: last}, operands: *script, default: "-"}
java:
  syntax: front words
  flags: {-jar: run last, -cp -classpath -class-path -p -module-path: search builds, -version: last}
  does: builds
  operands: source, mention...
deno:
  commands:
    run: {syntax: front, does: builds, operands: "package run, mention..."}
    test task bench check lint compile: &build {does: builds, operands: source...}
    fmt: {does: changes, operands: write...}
    eval repl: {does: unreadable}
    publish: &publish {does: publish}

go:
  syntax: words
  flags:
    -C: chdir
    -o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -pkgdir: create
    -modfile -overlay: read
    -exec -toolexec -vettool: code
    -ldflags -gcflags: toolflags
    -run -skip -bench -benchtime -count -timeout -tags -p -parallel -cpu -fuzz -fuzztime -covermode -coverpkg -mod -buildmode -f -shuffle -list: text
  commands:
    version doc help: {}
    env: {flags: {-w -u: plant}}
    list: {flags: {-f: text alters, -e -json -m: alters}, prints: name}
    build test vet generate: *build
    run: {syntax: front words, does: builds, operands: "source, mention...", handler: go-run}
    fmt fix: {does: changes, operands: package...}
    clean: {does: changes}
    get: {does: changes, contacts: golang.org, operands: package...}
    install: {does: builds, contacts: golang.org, operands: installed...}
    mod work:
      commands:
        download tidy vendor sync: {does: changes, contacts: golang.org}
        init edit use: {does: changes, operands: mention...}
        graph why verify: {}
    tool:
      syntax: front words
      commands:
        cover: {flags: {-html -func: read}}
        "*": {does: builds, syntax: front, operands: command}
pprof: {syntax: words, flags: {-output: create, -http: text system}, operands: package...}

cargo:
  flags:
    -C: chdir
    --manifest-path: project
    --target-dir --artifact-dir: create
    --config -Z: code
    --git --index: url
    --path: project
    -p --package --bin --example --test --bench -F --features --target --profile -j --jobs --color: text
  commands:
    version help tree metadata pkgid locate-project: {}
    build b check c test t bench run r doc d clippy nextest rustc: {does: builds, operands: mention...}
    fmt fix clean: {does: builds changes}
    new init: {operands: create, default: .}
    add remove rm update fetch vendor generate-lockfile: {does: changes, contacts: crates.io}
    search info audit: {contacts: crates.io}
    install uninstall: {does: system, contacts: crates.io}
    publish yank owner: *publish
    login: {does: credential}
    +stable +beta +nightly: {syntax: raw, handler: again}
rustc: {flags: {-o --out-dir: create, -C --codegen: toolflags, --edition --crate-type --cfg -A -W -D -L -l --target: text}, operands: read...}
rustup: {commands: {show which: {}, "*": {does: system}}}

npm pnpm yarn: &npm
  flags:
    --prefix -C --dir --cwd: chdir
    --registry: registry
    -g --global: system
    --location: text system
    -w --workspace --filter -F --loglevel --tag: text
    --script-shell --userconfig --globalconfig --node-options: code
  does: builds
  commands:
    help ls list why explain root bin prefix fund: {}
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
      operands: command
    publish unpublish deprecate dist-tag owner access team org npm: *publish
    login logout adduser token: {does: credential}
    link unlink global cache explore: {does: system}
    config c set get: {commands: {get list ls: {operands: resource...}, "*": {does: plant}}}
    "*": {does: builds, handler: script-or-tool}
bun:
  <<: *npm
  flags: {--cwd: chdir, --registry: registry, -g --global: system, -e --eval -p --print: code, -r --preload: preload}
npx pnpx bunx: *npx
corepack nvm fnm volta pyenv rbenv asdf mise pipx conda mamba micromamba:
  commands: {list ls current version versions which info search: {}, "*": {does: system}}

pip pip#:
  flags: &pip
    -i --index-url --default-index: registry
    --extra-index-url --index --proxy: url
    -f --find-links -e --editable: package
    -r --requirement -c --constraint: read
    -t --target --prefix --root -d --dest -w --wheel-dir --log --report -o --output-file: create
    --user --break-system-packages --system: system
    --python: source
  commands: &pip-commands
    list show freeze check help tree debug inspect: {}
    index search: {contacts: pypi.org}
    install download wheel sync compile: {does: builds changes, contacts: pypi.org, operands: package...}
    uninstall: {does: changes}
    config cache: {does: system}
uv poetry pipenv pdm hatch rye:
  flags:
    --directory -C: chdir
    --project: project
    --index-url --default-index: registry
    --index --extra-index-url: url
    --with: package
    --env-file: read
    -p --python --group --extra --package: text
  commands:
    help version show tree check env: {}
    sync lock add remove install update build export: {does: builds changes, contacts: pypi.org, flags: {-o --output-file --out-dir: create}, operands: package...}
    init new venv: {operands: create, default: .}
    run: {syntax: front, does: builds, flags: {-m --module: module last}, handler: run-tool}
    pip: {flags: *pip, commands: *pip-commands}
    publish: *publish
    tool python self cache config: {does: system}
uvx: {syntax: front, does: builds, contacts: pypi.org, flags: {--from --with: code, -p --python: text}, operands: command}
venv virtualenv: {flags: {-p --python --prompt: text, --clear: destroy}, operands: create...}
py_compile compileall doctest: *build

bundle bundler:
  does: builds
  commands:
    install update add remove lock outdated: {does: builds changes, contacts: rubygems.org, flags: {--source --git: url, --path: create}}
    list show info check: {}
    exec: {syntax: front, does: builds, operands: command}
gem: {commands: {list which env contents: {}, build: *build, push yank owner: *publish, "*": {does: system, contacts: rubygems.org}}}
composer:
  flags: {-d --working-dir: chdir}
  commands:
    install update require remove: {does: builds changes, contacts: packagist.org}
    global config self-update exec: {does: system}
    "*": {does: builds}

make gmake:
  does: builds
  flags:
    -C --directory: chdir
    -f --file --makefile: run
    -E --eval: code
    -I --include-dir: project
    -j --jobs -l --load-average: text attached
    -o -W: text
  operands: target...
just task ninja rake mage tox nox bazel bazelisk meson scons ant sbt lein mix stack cabal dune zig swift flutter dart xcodebuild rails nx turbo lerna:
  does: builds
  flags: {-C --directory --working-directory --dir: chdir, -f --justfile --taskfile --rakefile: run, -e --eval --command --shell --execute: code}
  operands: goal...
mvn mvnw gradle gradlew dotnet:
  does: builds
  flags: {-f --file -b --build-file -I --init-script -p --project-dir --project: source, -o --output: text attached}
  operands: goal...
cmake:
  syntax: words
  does: builds
  flags: {-S -build: project, -B: create, -P -C: run, -E: code, -install: text system, -G -D -target -config: text}
  operands: source...
gcc gcc# g++ g++# cc c++ clang clang# clang++ clang++# cpp as ld gfortran:
  flags:
    -o -MF: create
    -include -imacros: read
    -I -L -l -D -U -x -O -m -g -std -isystem -MT: text attached
    -f -W: toolflags attached
    -B -wrapper -specs -Xclang: code
  operands: mention...
javac kotlinc scalac: {syntax: words, does: builds, flags: {-d: create, -cp -classpath: text}, operands: mention...}
strip ranlib: {flags: {-o: create}, operands: write...}
pkg-config: {}
protoc buf sqlc mockgen stringer autoreconf autoconf automake doxygen sphinx-build mkdocs hugo jekyll:
  does: builds changes
  flags: {-o --output -d --destination --go_out --python_out: create, --plugin: code}
  operands: goal...
