# What AgencyLaw's defaults ask of the Laws. Each Law and module also has defaults of its own.
delegation:
  open: true

lifecycle:
  open: true

context:
  tiers: [public, internal, confidential, restricted]
  # A ceiling: Access lowers it to each agent's sensitivity.
  clearance: {tier: restricted}

observation:
  readings:
    assurance: {sources: [steward], indirect: true}
  keep: 180d

persistence:
  classes:
    M1: {authors: [human], proposers: [agent, gateway], cas: true}
    M2: {authors: [human, agent, gateway], cas: true}
    M3: {authors: [human, agent, gateway], cas: true}
    M4: {authors: [human, agent, gateway], cas: true}
    M5: {authors: [human, agent, gateway], cas: true}
