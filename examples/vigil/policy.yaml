# A policy for a coding agent. What it leaves out keeps Vigil's default, and its
# lists add to the default lists: av policy show prints the whole.
# It names no workspace, so that is the directory in which av init is run.
domain: vigil

boundary:
  protect: ["**/secrets/**"]
  hosts: [docs.python.org]

resource:
  budgets:
    - {name: daily, meter: tokens, limit: 100k, per: actor, window: day}
    - {name: monthly, meter: money, limit: $50, window: month}

shell:
  commands:
    - {match: make deploy, risk: high}
