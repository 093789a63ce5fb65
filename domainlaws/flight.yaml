# What FlightLaw's defaults ask of the Laws. Each Law and module also has defaults of its own.
observation:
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
    checklist: {sources: [pilot], indirect: true}
    cloud_base: {sources: [pilot], shared: true, indirect: true}
    cloud_distance: {sources: [pilot], shared: true, indirect: true}
    sunrise: {sources: [pilot], shared: true, indirect: true}
    sunset: {sources: [pilot], shared: true, indirect: true}
    visibility: {sources: [pilot], shared: true, indirect: true}
    wind: {sources: [pilot], shared: true, indirect: true}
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
  gauges:
    - {name: battery, per: actor, worse: lower, degraded: 15%, halted: 7%} # PX4's BAT_LOW_THR and BAT_CRIT_THR
    - {name: temperature, per: actor, degraded: 50 C, halted: 60 C}

authority:
  approval_ttl: 5m
  max_waiting: 100
