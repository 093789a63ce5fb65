# Rust.

cargo:
  flags:
    -C: chdir
    --manifest-path: project
    --target-dir --artifact-dir --root: create
    --config -Z: code
    --git --index: url
    --path: project
    -p --package --bin --example --test --bench -F --features --target --profile -j --jobs --color: text
  commands:
    version help tree metadata pkgid locate-project: {}
    build b check c test t bench run r doc d clippy nextest rustc rustdoc expand miri insta llvm-cov tarpaulin package deny machete udeps: {does: builds, operands: mention...}
    fmt fix clean: {does: builds changes, flags: {--manifest-path: write}}
    new init: {operands: create, default: .}
    add remove rm update fetch vendor generate-lockfile: {does: changes, contacts: crates.io}
    search info audit: {contacts: crates.io}
    install uninstall: {does: system, contacts: crates.io}
    publish yank owner: {does: builds publish, flags: {-n --dry-run: dry}}
    login: {does: credential}
    +: {syntax: raw, handler: again}
rustc: {flags: {-o: binary, --out-dir: create, --explain: text, -C --codegen: toolflags, --edition --crate-type --cfg -A -W -D -L -l --target: text}, operands: read...}
rustup:
  commands:
    show which: {}
    toolchain target component: {commands: {list: {}, "*": {does: system}}}
    run: {syntax: front, operands: "text, command"}
    "*": {does: system}
