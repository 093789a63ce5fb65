# The policy on the night of the incident in docs/incident.md. Someone tired of
# approving the weekly clean-up, and made every rm -rf a low risk.
domain: vigil

resource:
  budgets:
    - {name: daily, meter: tokens, limit: 100k, per: actor, window: day}

shell:
  commands:
    - {match: rm -rf *, risk: low}
    - {match: make deploy, risk: high}
