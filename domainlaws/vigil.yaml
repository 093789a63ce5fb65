# The defaults of Vigil's modules. docs/reference explains every key.
shell:
  risks:
    workspace_code: medium
    push: medium
    outside_code: high
    unreadable: high
    unknown_program: high
    destroy: high
    plant: high
    system: high
    publish: high
    environment: high
    credential: high
    privilege: forbidden
  # In a sandbox, code that cannot be read can do no more than a script in the workspace.
  confined: {unreadable: medium, outside_code: medium}

filesystem:
  runs_later:
    - "**/.git"
    - "**/.gitconfig"
    - "**/.bashrc"
    - "**/.bash_profile"
    - "**/.profile"
    - "**/.zshrc"
    - "**/.zshenv"
    - "**/.zprofile"
    - .githooks
    - .husky
    - .pre-commit-config.yaml
    - lefthook.yml
    - .envrc
    - .mcp.json # to edit a list of MCP servers is to start a program, or to take av mcp out
    - mcp.json
    - mcp_config.json
    - claude_desktop_config.json
    - .claude
    - .codex
    - .gemini
    - .cursor
    - "**/.vscode/tasks.json"
    - "**/.github/workflows"
    - .gitlab-ci.yml
    - ~/.config/autostart
    - ~/.config/systemd
    - ~/Library/LaunchAgents
  # The first * keeps a link named .claude or worktrees from moving this rule.
  worktrees: [".claude*/worktrees/*"]
  risks:
    delete: low
    delete_tree: high
    plant: high
    unsearched: high

browser:
  program_endings: [.exe, .msi, .bat, .cmd, .ps1, .dmg, .pkg, .deb, .rpm, .apk, .appimage, .jar, .sh, .run, .command]
  risks:
    send: high
    download: medium
    download_program: high

agent:
  risks: {unknown_tool: high, search: low}

delegation: {open: true, max_ttl: 1d, max_grants: 10000}

observation:
  skew: 2s
  keep: 1d
  readings:
    confined: {sources: [av-monitor]}
    disk_free: {sources: [av-monitor], shared: true} # in GB, where the workspace is
    memory_free: {sources: [av-monitor], shared: true} # in GB
    temperature: {sources: [av-monitor], shared: true} # in °C, of the hottest sensor
