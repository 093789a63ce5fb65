# The defaults of the other Laws, for a policy that has their sections. docs/reference explains every key.
delegation:
  max_ttl: 1d
  max_grants: 1000

observation:
  skew: 2s
  keep: 7d

lifecycle:
  candidate_ttl: 30d
