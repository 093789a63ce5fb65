# Build tools, compilers and generators.

make gmake:
  does: builds
  flags:
    -C --directory: chdir
    -f --file --makefile: run
    -E --eval: code
    -I --include-dir: project
    -j --jobs -l --load-average: text attached
    -o -W: text
    -n --dry-run --just-print: ""
  operands: target...
  handler: make
just task ninja rake mage bazel bazelisk scons ant sbt lein mix stack cabal dune zig swift flutter dart xcodebuild nx turbo lerna:
  does: builds
  flags: {-C --directory --working-directory --dir: chdir, -f --justfile --taskfile --rakefile: run, -e --eval --command --shell --execute: code}
  operands: goal...
meson:
  flags: {-C: chdir}
  commands:
    setup: {does: builds, flags: {--prefix --buildtype -D: text}, operands: "create, project"}
    install: {does: builds system}
    "*": {does: builds, operands: mention...}
dotnet:
  flags: {-o --output: create, --project: source}
  commands:
    nuget: {does: publish}
    tool workload: {commands: {list restore: {}, "*": {does: system}}}
    "*": {does: builds, operands: mention...}
mvn mvnw gradle gradlew:
  does: builds
  flags: {-f --file -b --build-file -I --init-script -p --project-dir: source}
  operands: goal...
cmake:
  syntax: words
  does: builds
  flags: {-S -build: project, -B: create, -P -C: run, -E: code, -install: text system, -prefix: create, -G -D -target -config: text}
  operands: source...
gcc gcc# g++ g++# cc c89 c99 c++ clang clang# clang++ clang++# cpp as ld gfortran:
  flags:
    -o: binary
    -MF: create
    -include -imacros: read
    -I -L -l -D -U -x -O -m -g -std -isystem -MT: text attached
    -f -W: toolflags attached
    -B -wrapper -specs -Xclang: code
  operands: mention...
javac kotlinc scalac: {syntax: words, does: builds, flags: {-d: create, -cp -classpath: text}, operands: mention...}
objcopy: {flags: {-O -I -j -R -B --only-section --remove-section: text, --add-section --update-section --dump-section: code}, does: in-place, operands: "read, create"}
strip ranlib: {flags: {-o: create}, operands: write...}
pkg-config pkgconf: {flags: {--variable --list-all: alters}, prints: name}
bison flex ctags: {does: changes, flags: {-o -f --output --outfile: create, --options: code}, operands: mention...}
gdb lldb dlv: {does: unreadable, operands: mention...}
sphinx-build: {does: builds, flags: {-b -M -D -j -t: text, -c: project, -d -w: create}, operands: "source, create, source..."}
protoc buf sqlc mockgen stringer autoreconf autoconf automake doxygen mkdocs hugo jekyll:
  does: builds changes
  flags: {-o --output -d --destination: create, --plugin: code}
  operands: goal...
