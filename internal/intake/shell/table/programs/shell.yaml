# Builtins that leave the shell as it is, shells, and programs that run another.

": true false": {does: builtin, syntax: raw, prints: nothing}
echo: {does: builtin, syntax: raw, handler: echo}
printf: {syntax: raw}
"test [": {does: builtin, syntax: raw, handler: test}
"[[": {syntax: raw, handler: test}
pwd: {does: builtin, flags: {-P: ""}, handler: pwd}
type help jobs fg bg disown dirs times ulimit unalias caller: {does: builtin}
umask: {does: builtin, operands: mask}
hash: {does: builtin, flags: {-p: code}}
history: {does: builtin, flags: {-c: destroy, -d: text destroy, -w -a -r -n -s: system}, operands: mention}
compgen complete: {does: builtin, flags: {-C -F -W: code}}
bind: {does: builtin, flags: {-x: text plant, -f: read plant, -m -q -u -r: text}, operands: plant...}
enable fc: {does: builtin unreadable}
kill: {does: builtin, syntax: raw, handler: kill}
deactivate: {}

sh bash dash ash rbash: {syntax: raw, handler: sh}
zsh: {syntax: raw, handler: zsh}
ksh mksh fish csh tcsh: {syntax: raw, does: unreadable, handler: sh}
pwsh powershell nu osascript expect tclsh: {does: unreadable, operands: mention...}

env:
  syntax: front
  flags:
    -i --ignore-environment: ""
    -u --unset: text
    -C --chdir: chdir
    -S --split-string: text last
    -P: search
    -a --argv0: code
  handler: env
timeout gtimeout: {syntax: front, flags: {-s --signal -k --kill-after: text}, operands: "text, command"}
nice: {syntax: front, flags: {-n --adjustment: text}, operands: command}
ionice: {syntax: front, flags: {-c --class -n --classdata: text, -p --pid -P --pgid -u --uid: text system}, operands: command}
taskset chrt: {syntax: front, flags: {-p --pid: system}, operands: "text, command"}
linux32 linux64 nohup setsid busybox toybox unbuffer chronic caffeinate nocache fakeroot ccache sccache: {syntax: front, operands: command}
prlimit: {syntax: front, flags: {-p --pid: text system, -o --output: text}, operands: command}
stdbuf: {syntax: front, flags: {-i --input -o --output -e --error: text}, operands: command}
time: {syntax: front, flags: {-f --format: text, -o --output: create}, operands: command}
flock:
  syntax: front
  flags: {-w --wait --timeout -E --conflict-exit-code: text}
  handler: flock
watch: {syntax: front, flags: {-n --interval -q --equexit: text, -x --exec: "", -d --differences: text attached}, handler: sh-words}
xvfb-run: {syntax: front, flags: {-n --server-num -s --server-args -w --wait: text, -e --error-file -f --auth-file: create}, operands: command}
strace ltrace:
  syntax: front
  flags: {-o --output: log, -e -s -a -P -I -b: text, -E -u: code, -p --attach: text system}
  operands: command
perf:
  commands:
    stat record: {syntax: front, flags: {-e --event -r --repeat -F --freq --call-graph: text, -o --output: create, -p --pid: text system, --pre --post: shell}, operands: command}
    report annotate list: {flags: {-i --input: read, --objdump: code}}
direnv: {commands: {status version: {}, exec: {syntax: front, does: builds, operands: "project, command"}, allow: {does: plant}}}
valgrind: {syntax: front, flags: {--log-file --xml-file: create attached}, operands: command}
hyperfine:
  flags:
    -w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name: text
    -p --prepare -s --setup -c --cleanup --conclude -S --shell: shell
    -L --parameter-list -P --parameter-scan: code
    --export-json --export-csv --export-markdown --output: create
  operands: shell...
cross-env: {syntax: front, handler: env}
xargs:
  syntax: front
  flags:
    -0 --null: ""
    -a --arg-file: read
    -d --delimiter: text
    -n --max-args: text
    -I -J: text
    -i --replace: text attached
    -L: text
    -l --max-lines: text attached
    -s --max-chars: text
    -E: text
    -e --eof: text attached
    -P --max-procs: text
    --process-slot-var: code
  handler: xargs
parallel:
  syntax: front
  flags:
    -j --jobs -P --max-procs --delay --timeout --retries --halt: text
    -a --arg-file: read
    --joblog --results: create
    -I -S --sshlogin --slf --env --rpl --wd --workdir -C --colsep -d --delimiter -n -N -L --limit --tagstring: code
    -X -m -q --quote --pipe --plus: unreadable
  handler: parallel

sudo doas pkexec run0:
  syntax: front
  does: privilege
  flags: {-u --user -g --group -p --prompt -C -h -r -t -T -U: text, -D --chdir: chdir}
  handler: env
su runuser sg newgrp: {does: privilege, flags: {-c --command: shell, -s --shell -g -G -u: text}}
sudoedit gosu su-exec visudo chroot nsenter unshare setpriv capsh setcap: {does: privilege}

tmux:
  syntax: front
  flags: {-L -S: text, -c: shell, -f: code}
  commands:
    ls list-sessions list-windows list-panes capture-pane has-session show-options: {operands: code..., flags: {-t -S -E: text, -F -f: code}}
    new new-session new-window split-window: {syntax: front, does: system, flags: {-s -n -t -x -y -e: text, -c: chdir}, handler: sh-words}
    "*": {does: system, operands: mention...}
screen: {syntax: words, does: system, flags: {-ls -list: dry}, operands: mention...}
script: {flags: {-c --command: shell}, does: system, operands: create}
crontab: {does: plant, flags: {-l: dry, -r -e: unreadable, -u: text}, operands: read}
at batch anacron: {does: plant}
systemd-run: {syntax: front, does: plant, operands: command}

av:
  flags: {--store --url --token --domain --workspace: text, --policy --token-file --ca: read, --json: ""}
  commands:
    help status approvals demo: {}
    check: {operands: read...}
    policy:
      commands:
        show validate schema: {operands: read...}
        "*": {does: governor}
    "*": {does: governor}
avreplay:
  flags: {--store: text, --bundle --policy --checkpoint --key: read, -o --output --out: create, --json: ""}
  commands:
    help verify log explain state diff whatif fixture report: {}
    export: {operands: create...}
