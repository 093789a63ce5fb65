# Go.

go:
  syntax: words
  flags:
    -C: chdir
    -o: binary
    -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -pkgdir: create
    -modfile -overlay: read
    -exec -toolexec: code shell
    -vettool: code
    -ldflags -gcflags: toolflags
    -run -skip -bench -benchtime -count -timeout -tags -p -parallel -cpu -fuzz -fuzztime -covermode -coverpkg -mod -buildmode -f -shuffle -list: text
  commands:
    version doc help: {}
    env: {flags: {-w -u: plant}, handler: go-env}
    list: {flags: {-f: text alters, -e -json -m: alters}, prints: name}
    build test vet generate: {does: builds, operands: source...}
    run: {syntax: front words, does: builds, operands: "source, mention...", handler: go-run}
    fmt fix: {does: changes, operands: package...}
    clean: {does: changes}
    get: {does: changes, contacts: golang.org, operands: package...}
    install: {does: builds, contacts: golang.org, operands: installed...}
    mod work:
      commands:
        download tidy vendor sync: {does: changes, contacts: golang.org}
        init use: {does: changes, operands: mention...}
        edit: {does: changes, flags: {-go -toolchain -module -require -droprequire -replace -dropreplace -exclude -use: text}, operands: write...}
        graph why verify: {}
    tool:
      syntax: front words
      commands:
        cover: {syntax: words, flags: {-html -func: read, -o: create}}
        compile link asm: {syntax: words, does: changes, flags: {-o: create, -extld: code}, operands: mention...}
        dist: {commands: {list: {}}}
        "*": {does: builds, syntax: front, operands: command}
pprof: {syntax: words, flags: {-output: create, -http: text system}, operands: package...}
