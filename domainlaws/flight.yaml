# FlightLaw's defaults. A bare section number is of 14 CFR. A value with no source is an operator's default.
base:
  max_height: 400 ft # 107.51(b)
  max_speed: 87 kt # 107.51(a)
  min_visibility: 3 SM # 107.51(c)
  cloud_below: 500 ft # 107.51(d)(1)
  cloud_beside: 2000 ft # 107.51(d)(2)
  currency: 24 # 107.65
  night_training: 2021-04-07 # 107.29(a)(1)
  twilight: 30m # 107.29(c)
  checklist: [weather, airspace, people, hazards, briefing, links, power, load] # 107.49
  reserve: 20%
  detour: 20%
  brisk_speed: 20 m/s
  min_height: 5 m
  telemetry_age: 5s
  conditions_age: 1h

searchandrescue:
  vertical: 15 m
  checkin: 10m
  reserve: 30%
  link_margin: 10 # dB

fire:
  heat_factor: 4 # NWCG's safe separation distance, which is for a firefighter
  min_standoff: 50 m
  vicinity: 2 km
  smoke_time: 5m
  smoke_spread: 50%
  calm: 1.5 m/s
  calm_smoke: 200 m
  separation: 500 m
  below: 500 ft
  lookahead: 30s
  traffic_age: 30s
  wind_age: 10m
  perimeter_age: 1h
  max_authorisation: 12h

lawenforcement:
  max_warrant: 14d
  max_emergency: 2h
  emergency_sensors: [camera, thermal]
  review_within: 48h
  retention: 30d
  max_hold: 365d

thermal:
  conditions_age: 30m
  tolerance: 10%
  max_blur: 1 # pixel
  max_skew: 10 # degrees
  min_line: 10 m
  coverage: 95%
  jobs:
    building: {front: 90%, side: 90%, gsd: 50, min_height: 10 m, max_height: 60 m, max_wind: 5 m/s, min_dry: 24h, min_contrast: 10, max_irradiance: 50}
    roof: {front: 90%, side: 90%, gsd: 80, min_height: 15 m, max_height: 80 m, max_wind: 6 m/s, min_dry: 24h, min_contrast: 3, max_irradiance: 50}
    solar: {front: 80%, side: 50%, gsd: 30, min_height: 10 m, max_height: 50 m, max_wind: 7 m/s, min_dry: 1h, min_irradiance: 600}

survey:
  min_fix: 3d
  tolerance: 10%
  max_blur: 1 # pixel
  max_skew: 10 # degrees
  min_line: 10 m
  coverage: 95%
  jobs: # Pix4D's recommended minimums
    general: {front: 75%, side: 60%}
    farmland: {front: 80%, side: 80%}
    forest: {front: 85%, side: 85%}

observation:
  skew: 2s
  keep: 7d
  readings:
    telemetry: {sources: [telemetry], indirect: true}
    airborne: {sources: [telemetry], indirect: true}
    armed: {sources: [telemetry], indirect: true}
    battery: {sources: [telemetry], indirect: true}
    beacon: {sources: [telemetry], indirect: true}
    compass_calibrated: {sources: [telemetry], indirect: true}
    fix: {sources: [telemetry], indirect: true}
    imu_calibrated: {sources: [telemetry], indirect: true}
    link: {sources: [telemetry], indirect: true}
    link_margin: {sources: [telemetry], indirect: true}
    motors_ok: {sources: [telemetry], indirect: true}
    position: {sources: [telemetry], indirect: true}
    temperature: {sources: [telemetry], indirect: true}
    capture: {sources: [camera], indirect: true}
    contrast: {sources: [pilot], indirect: true}
    dry_for: {sources: [pilot], indirect: true}
    irradiance: {sources: [pilot], indirect: true}
    checklist: {sources: [pilot], indirect: true}
    cloud_base: {sources: [pilot], shared: true, indirect: true}
    cloud_distance: {sources: [pilot], shared: true, indirect: true}
    sunrise: {sources: [pilot], shared: true, indirect: true}
    sunset: {sources: [pilot], shared: true, indirect: true}
    visibility: {sources: [pilot], shared: true, indirect: true}
    wind: {sources: [pilot], shared: true, indirect: true}
    fire_traffic: {sources: [commander, lookout], indirect: true}
    fire_wind: {sources: [commander, lookout], indirect: true}
    fire_wind_from: {sources: [commander, lookout], indirect: true}
  gates:
    # Before arming and take-off, with those of fly.
    arm:
      - {reading: imu_calibrated, is: ["yes"], max_age: 1m}
      - {reading: compass_calibrated, is: ["yes"], max_age: 1m}
      - {reading: motors_ok, is: ["yes"], max_age: 1m}
      - {reading: battery, min: 20%, max_age: 5s}
      - {reading: checklist, is: ["yes"], max_age: 1h}
    # Before every command.
    fly:
      - {reading: link, is: ["yes"], max_age: 5s} # ArduPilot's FS_GCS_TIMEOUT
      - {reading: fix, is: [3d, dgps, rtk_float, rtk_fixed], max_age: 5s}
    disarm:
      - {reading: airborne, is: ["no"], max_age: 5s}

resource:
  degraded_at: 80%
  gated_at: 95%
  permit_ttl: 1h
  gauges:
    - {name: battery, per: actor, worse: lower, degraded: 15%, halted: 7%} # PX4's BAT_LOW_THR and BAT_CRIT_THR
    - {name: temperature, per: actor, degraded: 50 C, halted: 60 C}

authority:
  approval_ttl: 5m
  max_waiting: 100
