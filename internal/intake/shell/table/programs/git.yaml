# Version control.

git:
  syntax: front
  flags:
    -C: chdir
    -c: setting
    --namespace --attr-source --super-prefix: text
    --git-dir --work-tree --config-env: code
    --exec-path: code attached
    -p -P --paginate --no-pager --no-optional-locks --no-replace-objects --literal-pathspecs --bare: ""
  commands:
    version var count-objects fsck show-ref show-branch cherry check-ignore check-attr check-ref-format ls-tree verify-commit verify-tag: {}
    for-each-ref: {flags: {--format: text}, handler: git-ref-names}
    merge-tree patch-id stripspace verify-pack: {}
    help: {flags: {-w --web: system}}
    status: {operands: list...}
    merge-base: {prints: name}
    describe name-rev: {flags: {--dirty --broken: text attached alters}, prints: name}
    rev-parse:
      flags: {--show-toplevel: "", --git-dir --absolute-git-dir: "", --git-common-dir --git-path --show-prefix --show-cdup --sq-quote: alters}
      handler: git-rev-parse
    show whatchanged range-diff diff-tree diff-index diff-files cat-file:
      flags: &history
        --output: create
        -O: read
        -n --max-count --skip --since --after --until --before --author --committer --grep -S -G --diff-filter: text
        -1 -2 -3 -4 -5 -6 -7 -8 -9: ""
        --date: text
        -L: revision
        -p -u -c --patch --cc --patch-with-stat --patch-with-raw --word-diff --color-words --remerge-diff --dd --diff-merges --binary: alters
        --format --pretty: text attached alters
        --stat --numstat --shortstat --name-status --summary --check --raw: text attached alters
        -U --unified: text attached alters
        -M -C: text attached alters
        --graph --objects --header: alters
        --oneline: alters
        --cached --staged: ""
        -s --quiet --no-patch: ""
        --batch --stdin: unreadable
        --no-index: ""
        --name-only: ""
      operands: revision...
    log shortlog: {flags: *history, handler: git-log}
    rev-list: {flags: *history, operands: revision..., prints: name}
    diff: {flags: *history, operands: revision..., handler: git-diff}
    blame annotate: {flags: {-L: text, --contents -S --ignore-revs-file: read}, operands: revision...}
    hash-object: {flags: {-t: text, --stdin-paths: unreadable}, operands: read...}
    grep:
      flags:
        -e --regexp: text supplies
        -f --file: read supplies
        -F --fixed-strings: ""
        -E -P --extended-regexp --perl-regexp: ""
        -i --ignore-case: ""
        -v --invert-match --not: ""
        --untracked: ""
        --no-index: ""
        --no-exclude-standard: ""
        -l --name-only --files-with-matches: ""
        -n -c -o -L --full-name: alters
        -A -B -C --context --after-context --before-context -m --max-count --max-depth --threads: text
        -O --open-files-in-pager: unreadable
      handler: git-grep
    ls-files:
      flags:
        -o --others: ""
        -i --ignored: ""
        --exclude-standard: ""
        -s -t -v -u --stage --eol --full-name --debug: alters
        -x --exclude -X --exclude-from --format --with-tree: text alters
      handler: git-ls-files
    archive: {flags: {-o --output: create, --format --prefix: text, --add-file: read, --remote --exec: code}, operands: revision..., handler: git-archive}
    bundle: {commands: {create: {operands: create}, verify list-heads: {operands: read}}}
    merge-file: {flags: {-L: text}, operands: "read write, read..."}
    format-patch: {does: changes, flags: {-o --output-directory --output: create}, operands: revision...}

    init: {flags: {-b --initial-branch: text, --template --separate-git-dir: code}, operands: create, default: .}
    add stage:
      does: commits
      flags: {-f --force: "", -A --all: "", -u --update -p --patch -i --interactive -e --edit: "", -n --dry-run: dry, --pathspec-from-file: code}
      operands: revision...
      handler: git-add
    commit:
      does: commits
      flags:
        -m --message --author --date -C -c --reuse-message --reedit-message --fixup --squash --trailer --cleanup: text
        -F --file -t --template: read
        -S --gpg-sign -u --untracked-files: text attached
        -a --all: ""
        --pathspec-from-file: code
      operands: revision...
      handler: git-commit
    mv: {does: commits, operands: read write...}
    rm:
      does: commits
      flags: {-f --force: destroy, -n --dry-run: dry, --cached: dry, --pathspec-from-file: code}
      handler: git-rm
    apply:
      flags: {-p: text, --directory: text, --check --stat --numstat --summary: dry, --apply: "", --whitespace --exclude --include -C: text, --build-fake-ancestor: create}
      handler: patch
    am: {does: commits unreadable, operands: read...}
    branch:
      flags:
        -D -f --force: destroy commits
        -M -C: commits
        -d --delete -m --move -c --copy: commits
        -u --set-upstream-to: text commits
        --contains --no-contains --merged --no-merged --points-at --sort: text alters
        --format: text alters
        --show-current: ""
        -l --list -a -r --all --remotes: ""
      handler: git-ref
    tag:
      flags:
        -d --delete -f --force: destroy
        -m --message -u --local-user --sort --contains --points-at: text
        --format: text
        -n -v --verify: alters
        -F --file: read
        -l --list: ""
      handler: git-ref
    checkout:
      does: commits
      flags:
        -f --force -p --patch --ours --theirs: destroy
        -b --orphan: text
        -B: text
        --conflict -U --unified --inter-hunk-context: text
        --pathspec-from-file: text destroy
      handler: git-checkout
    switch:
      does: commits
      flags: {-f --force --discard-changes: destroy, -c --create --orphan --conflict: text, -B -C --force-create: text}
      handler: git-switch
    restore:
      does: commits
      flags:
        -S --staged: ""
        -W --worktree: ""
        -p --patch: ""
        -s --source --conflict -U --unified --inter-hunk-context: text
        --pathspec-from-file: text destroy
      handler: git-restore
    reset: {does: commits, flags: {--hard --merge: destroy}}
    clean: {does: commits destroy, flags: {-n --dry-run: dry, -e --exclude: text, -x: "", -X: ""}, handler: git-clean}
    merge cherry-pick revert:
      does: commits
      flags: {--abort: destroy, -m --message -X --strategy-option -s --strategy: text, -F --file: read}
    rebase: {does: commits, flags: {--abort --skip: destroy, -x --exec: shell, --onto -X --strategy-option -s --strategy: text}}
    stash:
      does: commits
      flags: {-m --message: text, -u --include-untracked: "", -a --all: ""}
      handler: git-stash
      commands:
        list show: {flags: {--output: create}, operands: revision...}
        drop clear: {does: commits destroy}
        pop apply branch: {does: commits}
        "*": {does: commits, handler: git-stash}
    reflog:
      commands:
        expire delete drop: {does: commits destroy}
        "*": {flags: *history}
    worktree:
      commands:
        list: {}
        add: {does: commits, flags: {-b -B --reason: text}, operands: create}
        move: {does: commits, operands: "delete, create"}
        remove: {does: commits, flags: {-f --force: destroy}, operands: delete}
        prune lock unlock repair: {does: commits}
    bisect:
      commands:
        run: {does: commits, syntax: front, operands: command}
        "*": {does: commits}
    notes sparse-checkout update-index write-tree commit-tree repack pack-refs rerere: {does: commits, flags: {-F --file: read}, operands: mention...}
    symbolic-ref: {flags: {-d --delete: destroy}, operands: "text, destroy", prints: name}
    gc: {does: commits, flags: {--prune: destroy}}
    prune update-ref read-tree replace: {does: commits destroy}
    checkout-index: {does: commits destroy, flags: {--prefix: create}}
    filter-branch filter-repo: {does: commits destroy unreadable}
    difftool mergetool send-email daemon instaweb: {does: unreadable}
    maintenance hook: {does: plant}
    credential credential-store credential-cache: {does: credential}
    config:
      flags:
        -f --file: read
        --global: ""
        --system: ""
        --get --get-all --get-regexp --get-urlmatch -l --list: ""
        --unset --unset-all --remove-section: ""
        -e --edit --rename-section: plant
        -t --type --default --comment --value --blob: text
      handler: git-config

    clone:
      flags:
        -b --branch --depth -o --origin --filter -j --jobs --shallow-since --shallow-exclude: text
        --reference: read
        -c --config: setting
        -u --upload-pack --template --separate-git-dir --bundle-uri: code
      handler: git-clone
    fetch pull:
      does: commits
      flags:
        --all --multiple: ""
        -f --force: ""
        --depth --deepen --shallow-since --filter -j --jobs -s --strategy -X --strategy-option -o --server-option --refmap: text
        --upload-pack: code
      handler: git-fetch
    ls-remote: {flags: {--sort: text, -u --upload-pack --exec: code}, handler: git-fetch}
    push:
      does: push
      flags:
        -f --force --force-with-lease -d --delete --mirror --prune: destroy
        --repo: text
        -o --push-option: text
        --receive-pack --exec: code
      handler: git-push
    remote:
      commands:
        get-url: {}
        show update prune: {handler: git-fetch}
        add set-url: {does: commits, flags: {-t -m: text, --mirror: destroy}, operands: "text, remote-url..."}
        rename remove rm set-head set-branches: {does: commits}
    submodule:
      commands:
        status summary: {}
        init update sync: {does: commits, flags: {-f --force: destroy}}
        add set-url: {does: commits, flags: {-b --branch --name: text}, operands: "remote-url, remote-url create"}
        deinit: {does: commits destroy}
        foreach: {does: unreadable, operands: shell...}
    lfs:
      commands:
        ls-files status env version: {}
        pull fetch checkout track untrack: {does: commits}
        install: {does: plant}

hg jj:
  flags: &other-vcs {--config --config-file --config-dir --config-option --diff-cmd --editor-cmd --tool --targets: code}
  commands:
    status st log diff info blame annotate cat list ls: {operands: mention fetched...}
    revert purge strip abandon: {does: destroy}
    push: {does: publish, operands: fetched...}
svn:
  flags: *other-vcs
  commands:
    status st log diff info blame annotate cat list ls: {operands: mention fetched...}
    revert: {does: destroy}
    commit ci import: {does: publish, operands: mention fetched...}
