# The hosts of agents. What another agent will do is unknown, and to start one without its hooks is to leave the governor behind.

claude claude-code:
  flags: {--bare --safe-mode: governor, --settings --setting-sources: text governor}
  does: unreadable
  handler: agent-host
  commands:
    config: {commands: {get list ls: {operands: resource...}, "*": {does: governor}}}
    "*": &agent {does: unreadable, operands: mention..., handler: agent-host}
codex:
  flags: {-c --config --disable: host-setting, --ignore-user-config: governor}
  does: unreadable
  handler: agent-host
  commands:
    features: {commands: {list: {}, "*": {does: plant, operands: host-setting...}}}
    "*": *agent
gemini gemini-cli:
  does: unreadable
  handler: agent-host
  commands:
    hooks: {does: governor}
    "*": *agent
cursor cursor-agent: {<<: *agent, flags: {--user-data-dir: text governor}}
openclaw:
  flags: {--dev: governor, --profile: text governor}
  does: unreadable
  handler: agent-host
  commands:
    plugins hooks: {commands: {list info inspect: {}, "*": {does: governor}}}
    config: {commands: {get: {operands: resource...}, set unset: {does: unreadable plant, operands: host-setting...}, "*": *agent}}
    reset uninstall: {does: governor}
    "*": *agent
