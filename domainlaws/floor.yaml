# The agent's governor. Every policy with a boundary keeps these, even with defaults: false.
boundary:
  protect:
    - $STORE
    - $STORES
    - ~/.local/state/agentvector # where other users keep theirs
    - /tmp/av-socket-*
    - "**/steward.key"
    - "**/cluster.key"
    - "**/node.key"
    - "**/av-node-?" # the stores of av cluster local
    - "**/*.avbackup"
  read_only:
    - $POLICY
    - $PROGRAMS
    - "**/.claude/settings.json"
    - "**/.claude/settings.local.json"
    - "**/.codex/hooks.json"
    - "**/.codex/config.toml"
    - "**/.gemini/settings.json"
    - "**/.gemini/trustedFolders.json"
    - "**/.cursor/hooks.json"
    - "**/.openclaw/openclaw.json"
    - "**/.openclaw/agentvector"
    - /etc/claude-code
    - /etc/codex
    - /etc/gemini-cli
    - /etc/cursor
    - /Library/Application Support/ClaudeCode
    - /Library/Application Support/Cursor
