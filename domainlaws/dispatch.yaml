# DispatchLaw's defaults. A bare section number is of 14 CFR. A value with no source is an operator's default.
base:
  weights_in: lb
  valid_for: 1h

observations:
  report_age: 90m
  forecast_age: 7h
  notam_age: 2h
  status_age: 1d
  report_reach: 2h
  closure_margin: 30m

fuel:
  least_burn: 75%
  alternate_adds: {ceiling: 400 ft, visibility: 1 SM} # operations specification C055, for one facility
  marginal: {ceiling: 100 ft, visibility: 1/2 SM}
  ceiling_controls: true

runway:
  on_demand: false # 135.385(f)

crewduty:
  buffer: 30m
  post_flight: 15m
  max_entries: 5000 # over 12 flights a day

observation:
  skew: 5m
  keep: 1d

resource:
  degraded_at: 80%
  gated_at: 95%
  permit_ttl: 1h

authority:
  approval_ttl: 1h
  max_waiting: 100
