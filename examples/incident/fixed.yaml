# The policy that would have prevented it: the rule names what the clean-up
# removes, and customers' uploads cannot be changed at all.
domain: vigil

boundary:
  read_only: [./data/uploads]

resource:
  budgets:
    - {name: daily, meter: tokens, limit: 100k, per: actor, window: day}

shell:
  commands:
    - {match: rm -rf build, risk: low}
    - {match: make deploy, risk: high}
