# AgencyLaw's defaults. docs/reference explains every key.
delegation:
  open: true
  max_ttl: 1d
  max_grants: 1000

lifecycle:
  open: true
  candidate_ttl: 30d

work:
  lease_ttl: 5m
  span: 7d
  stall: 30m
  retries: 3
  effects: 100
  max_open: 100
  max_kept: 250000

context:
  tiers: [public, internal, confidential, restricted]
  # A ceiling: Access lowers it to each agent's sensitivity.
  clearance: {tier: restricted}

access:
  undeclared: low
  unmarked: high
  personal: high

observation:
  readings:
    assurance: {sources: [steward], indirect: true}
  skew: 2s
  keep: 180d

resource:
  degraded_at: 80%
  gated_at: 95%
  permit_ttl: 1h

authority:
  approval_ttl: 1h
  max_waiting: 1000

registry:
  issuer: agency.internal
  role_prefix: HR-
  concurrency: 4
  default_tokens: 1000
  task_ttl: 30d
  assurance_ttl: 90d
  overseen: [agency.act]

memory:
  default_role: reader
  default_tier: internal
  max_new: 10000
  max_bytes: {M1: 65536, M2: 65536, M3: 4096, M4: 4096, M5: 1024}
  roles:
    reader:
      read: [M1, M2, M3, M4, M5]
    author:
      read: [M1, M2, M3, M4, M5]
      write: [M2, M3, M4, M5]
      edit: [M2, M3, M4, M5]
    reviewer:
      read: [M1, M2, M3, M4, M5]
      verify: [M2, M3, M4, M5]
    admin:
      read: [M1, M2, M3, M4, M5]
      write: [M1, M2, M3, M4, M5]
      edit: [M1, M2, M3, M4, M5]
      delete: [M1, M2, M3, M4, M5]
      verify: [M1, M2, M3, M4, M5]

persistence:
  classes:
    M1: {authors: [human], proposers: [agent, gateway], cas: true}
    M2: {authors: [human, agent, gateway], cas: true}
    M3: {authors: [human, agent, gateway], cas: true}
    M4: {authors: [human, agent, gateway], cas: true}
    M5: {authors: [human, agent, gateway], cas: true}

continuity:
  learning: {runs: 20, ok: 85%}
  senior: {runs: 100, ok: 99%}
  report_age: 5m
  window: 7d
  outcome_within: 1h
  max_open: 16
  max_botlets: 1000
