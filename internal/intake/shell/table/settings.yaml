# Variables of the environment that change what other programs run, load or contact.
variables:
  PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONPATH NODE_PATH PERL5LIB PERLLIB RUBYLIB CLASSPATH LUA_PATH GEM_PATH AWKPATH: search
  HOME XDG_CONFIG_HOME ZDOTDIR CARGO_HOME RUSTUP_HOME GOROOT PYTHONHOME GNUPGHOME CURL_HOME: project
  ENV BUNDLE_GEMFILE MAKEFILES PYTHONSTARTUP: source
  PAGER *_PAGER MANPAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR BROWSER FCEDIT: shell
  CC CXX CPP AR LD RM MAKE RUSTC RUSTDOC RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER: shell
  LD_PRELOAD LD_AUDIT DYLD_* GCONV_PATH BASH_ENV BASH_FUNC_* BASH_ALIASES BASH_CMDS BASHOPTS SHELLOPTS: code
  CDPATH GLOBIGNORE EXECIGNORE POSIXLY_CORRECT PS4 .SHELLFLAGS: code
  PROMPT_COMMAND PS0 PS1 PS2: plant
  SHELL: program
  CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SHELL_PREFIX CODEX_HOME CURSOR_CONFIG_DIR: governor
  GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH GEMINI_CLI_TRUSTED_FOLDERS_PATH: governor
  OPENCLAW_CONFIG_PATH OPENCLAW_STATE_DIR OPENCLAW_HOME OPENCLAW_PROFILE: governor
  GIT_SSH GIT_SSH_* GIT_CONFIG GIT_CONFIG_* GIT_EXTERNAL_DIFF GIT_EXEC_PATH GIT_PROXY_COMMAND GIT_TEMPLATE_DIR GIT_ALLOW_PROTOCOL: code
  GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR: code
  GIT_CONFIG_NOSYSTEM: text
  GH_REPO: repository
  "*_ASKPASS LESSOPEN LESSCLOSE LESS PERL5OPT PERL5DB RUBYOPT": code
  JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS MAVEN_OPTS GRADLE_OPTS: toolflags
  TAR_OPTIONS GZIP ZIPOPT UNZIP GREP_OPTIONS RIPGREP_CONFIG_PATH WGETRC PARALLEL RSYNC_RSH RSYNC_CONNECT_PROG SIMPLE_BACKUP_SUFFIX: code
  GOENV GOCACHEPROG GOAUTH PIP_CONFIG_FILE CARGO_TARGET_*_RUNNER CARGO_TARGET_*_LINKER CARGO_BUILD_RUSTC*: code
  npm_config_script_shell NPM_CONFIG_SCRIPT_SHELL npm_config_userconfig NPM_CONFIG_USERCONFIG npm_config_node_options: code
  npm_config_global NPM_CONFIG_GLOBAL: system
  GIT_INDEX_FILE GIT_OBJECT_DIRECTORY HISTFILE GOBIN CARGO_TARGET_DIR PIP_TARGET PIP_PREFIX npm_config_prefix NPM_CONFIG_PREFIX SSLKEYLOGFILE: create
  GOPATH GOCACHE GOMODCACHE GOTMPDIR PIP_CACHE_DIR UV_CACHE_DIR npm_config_cache NPM_CONFIG_CACHE COVERAGE_FILE: create
  GIT_TRACE*: log
  http_proxy https_proxy ftp_proxy all_proxy HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY: urls
  GOPROXY PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL UV_EXTRA_INDEX_URL UV_DEFAULT_INDEX UV_INDEX: urls
  npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY GH_HOST DOCKER_HOST: urls

# Variables that hold options, and the command that reads them.
arguments:
  NODE_OPTIONS: node --version
  GOFLAGS: go vet
  MAKEFLAGS GNUMAKEFLAGS: make
  PYTEST_ADDOPTS: pytest
  RUSTFLAGS: rustc

# Keys of Git's configuration, in lower case. Any other key is taken to run code.
git:
  user.* author.* committer.* color.* advice.* i18n.* log.* status.* grep.* column.* gc.* pack.* feature.* rerere.*: text
  core.autocrlf core.eol core.safecrlf core.filemode core.ignorecase core.quotepath core.whitespace core.longpaths core.abbrev: text
  core.sparsecheckout core.commentchar core.symlinks init.defaultbranch safe.directory protocol.version http.postbuffer: text
  commit.gpgsign commit.verbose tag.gpgsign tag.sort branch.sort branch.autosetuprebase branch.*.merge branch.*.rebase: text
  pull.rebase pull.ff push.default push.autosetupremote push.followtags fetch.prune merge.ff merge.conflictstyle: text
  rebase.autosquash rebase.autostash rebase.updaterefs submodule.recurse: text
  diff.algorithm diff.renames diff.noprefix diff.colormoved diff.context diff.mnemonicprefix: text
  core.pager core.editor sequence.editor pager.*: shell
  remote.*.url remote.*.pushurl: remote-url
