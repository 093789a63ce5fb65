# The agent's governor. Every policy with a boundary keeps these, even with defaults: false.
boundary:
  protect:
    - $STORE
    - $STORES
    - ~/.local/state/agentvector # where other users keep theirs
    - /agentvector-store # intake's name for any store, even one that was moved or copied
    - $LOGINS # the agent hosts', where a variable such as CODEX_HOME has moved them
    - /tmp/av-socket-*
    - "**/steward.key"
    - "**/cluster.key"
    - "**/node.key"
    - "**/av-node-?" # the stores of av cluster local
    - "**/*.avbackup"
  read_only:
    - $POLICY
    - $PROGRAMS
    - $SETTINGS # those below, where a variable such as CODEX_HOME or a link has moved them
    - "**/.claude/settings.json"
    - "**/.claude/settings.local.json"
    - "**/.codex/hooks.json"
    - "**/.codex/config.toml"
    - "**/.codex/.env"
    - "**/.gemini/settings.json"
    - "**/.gemini/trustedFolders.json"
    - "**/.gemini/.env"
    - "**/.cursor/hooks.json"
    - "**/Cursor/User/settings.json" # workspace trust, with the next
    - "**/Cursor/User/globalStorage/state.vscdb"
    - "**/.openclaw/openclaw.json"
    - "**/.openclaw/agentvector"
    - "**/.openclaw/.env"
    - /etc/claude-code
    - /etc/codex
    - /etc/gemini-cli
    - /etc/cursor
    - /Library/Application Support/ClaudeCode
    - /Library/Application Support/Cursor
    - /Library/Application Support/GeminiCli
