# Other interpreters, their package managers, and managers of versions.

perl perl#:
  syntax: front
  flags: {-e -E: text supplies, -M -m: code, -I: search, -i: text attached in-place, -F -x -d: code attached, -v -V: last}
  operands: run, read...
  default: "-"
  handler: perl
ruby:
  syntax: front
  flags: {-e: code supplies, -r: preload, -I: search, -C: chdir, -i: text attached in-place, -v: dry}
  operands: run, read...
  default: "-"
php php#: {syntax: front, flags: {-r -R -B -E -d: code supplies, -S: text system last, -v -m: last}, operands: "run, mention...", default: "-"}
lua luajit rscript julia elixir groovy: {syntax: front, flags: {-e -E --eval: code supplies, -v: last}, operands: "run, mention...", default: "-"}
java:
  syntax: front words
  flags: {-jar: run last, -cp -classpath -class-path -p -module-path: search builds, -version: last}
  does: builds
  operands: source, mention...
nvm fnm: {commands: {use list ls current version which: {}, "*": {does: system}}}
corepack volta pyenv rbenv asdf mise pipx conda mamba micromamba:
  commands:
    list ls current version versions which info search activate deactivate: {}
    env: {commands: {list export: {}, "*": {does: system}}}
    run exec: {syntax: front, does: system, flags: {-n --name -p --prefix: text}, operands: command}
    "*": {does: system}
bundle bundler:
  does: builds
  commands:
    install update add remove lock outdated: {does: builds changes, contacts: rubygems.org, flags: {--source --git: url, --path: create}}
    list show info check: {}
    config: {commands: {list get: {operands: resource...}, "*": {does: plant}}}
    exec: {syntax: front, does: builds, operands: command}
gem: {commands: {list which env contents: {}, build: {does: builds, operands: source...}, push yank owner: {does: publish}, "*": {does: system, contacts: rubygems.org}}}
rails:
  does: builds
  commands:
    runner r console c dbconsole db: {does: unreadable}
    db:drop db:reset db:purge: {does: builds destroy}
    "*": {does: builds, operands: goal...}
composer:
  flags: {-d --working-dir: chdir}
  commands:
    install update require remove: {does: builds changes, contacts: packagist.org}
    global config self-update exec: {does: system}
    "*": {does: builds}
