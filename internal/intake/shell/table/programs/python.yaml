# Python, and its package managers and servers.

python python# pypy pypy#:
  syntax: front
  flags:
    -c: code supplies last
    -m: module supplies last builds
    -W -X --check-hash-based-pycs: text
    -V --version -h: last
    -i: unreadable
  operands: run, mention...
  default: "-"
  handler: python
pip pip#:
  flags: &pip
    -i --index-url --default-index: registry
    --extra-index-url --index --proxy: url
    -f --find-links -e --editable: package
    -r --requirement -c --constraint: read fetched
    -t --target --prefix --root -d --dest -w --wheel-dir --cache-dir --log --report -o --output-file: create
    --user --break-system-packages --system: system
    --python: source
  commands: &pip-commands
    list show freeze check help tree debug inspect: {}
    index search: {contacts: pypi.org}
    install download wheel sync compile: {does: builds changes, contacts: pypi.org, operands: package...}
    uninstall: {does: changes}
    config cache: {commands: {list get dir info: {operands: resource...}, "*": {does: system}}}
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
    test fmt format: {does: builds changes, operands: mention...}
    publish: {does: publish}
    tool python self cache config: {commands: {list find dir: {}, "*": {does: system}}}
uvx: {syntax: front, does: builds, contacts: pypi.org, flags: {--from --with: code, -p --python: text}, operands: command}
venv virtualenv: {flags: {-p --python --prompt: text, --clear: destroy}, operands: binary...}
py_compile compileall doctest: {does: builds, operands: source...}
pip-compile pip-sync piptools: {does: builds changes, contacts: pypi.org, flags: *pip, operands: read...}
site sysconfig platform ensurepip pydoc: {}
cprofile: {syntax: front, flags: {-o: create, -s: text, -m: module supplies last}, operands: "run, mention..."}
uvicorn gunicorn flask django-admin manage.py alembic:
  does: builds
  flags: {--env-file: read}
  commands:
    shell dbshell: {does: unreadable}
    flush downgrade: {does: builds destroy}
    "*": {does: builds, operands: mention...}
jupyter: {commands: {nbconvert: {does: builds changes, operands: source...}, "*": {does: system}}}
tox nox: {does: builds, flags: {-e -s: text, -c -f: source, -x --override: code}, commands: {exec e: {does: unreadable}, "*": {does: builds, operands: goal...}}}
