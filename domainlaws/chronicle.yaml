# ChronicleLaw's defaults. docs/reference explains every key.
world:
  other: ratified
  max_wait: 30d
  tiers:
    motive: human
    goal: human
    plot: human
    moral: human
    identity: human
    location: free
    holder: free
    condition: free
    clock: free
    detail: free
    in_scene: free
    passage: free

narrative:
  min_words: 1
  max_words: 2000
  rating: teen

module:
  parts: [hook, conflict, resolution]
  max_encounter: 200%

combat:
  rulings: high
  rest: 8h # SRD 5.1
  rest_every: 24h # SRD 5.1

persistence:
  classes:
    human: {authors: [author]}
    ratified: {authors: [author], proposers: [agent]}
    free: {authors: [author, agent]}

authority:
  approval_ttl: 7d
  max_waiting: 1000
