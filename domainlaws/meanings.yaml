# What each key of a policy means, for docs/reference and av policy schema. Types and defaults are not
# repeated here. A path leaves out list positions and free names. One that begins with a dot stands
# for every path in its group that ends so. After a change: go test ./cmd/internal/reference -update

policy:
  domain: The Domain Law, which settles what sections there are
  workspace: The directory that the agent works in, relative to this file
  extends: The policy of the layer above, which this one may only tighten
  presets: Ready-made parts of a policy, laid under your own keys
  max_entries: The most entries that State may hold
  .defaults: With false, each list that you give in this section replaces the default one, and does not add to it

laws:
  boundary: The paths and hosts that an agent may touch
  boundary.read: Where reading is allowed
  boundary.write: Where writing is allowed
  boundary.delete: Where deleting is allowed. Moving a file deletes it from where it was.
  boundary.protect: Never read, written, deleted or listed. It always covers the stores, and their keys and backups.
  boundary.secrets: Never read, written or deleted, but may be listed
  boundary.not_secrets: Exceptions to `secrets`, and not to `protect`
  boundary.read_only: Never written or deleted. It always covers the policy, `av` and the hosts' hook settings.
  boundary.governor: What stays enforced in a trial. It restricts nothing by itself, and always covers the guard's own files.
  boundary.hosts: The hosts that may be contacted
  boundary.blocked_hosts: Denied, even if in `hosts`
  boundary.other_hosts: The decision for a host that neither list has

  delegation: Sub-agents, none of which may do more than its ancestors
  delegation.roots: The actors that need no grant, each with its terms. A term that is left out is no bound.
  delegation.roots.kinds: The only kinds of action that it may take
  delegation.roots.paths: The only directories that it may touch
  delegation.roots.writes: The only directories that it may change
  delegation.roots.hosts: The only hosts that it may contact
  delegation.roots.risk: The highest risk that it may even propose
  delegation.roots.depth: How many generations of sub-agents there may be below it
  delegation.open: Any name without `::` is a root, and a child's name begins with its parent's and `::`
  delegation.max_ttl: The longest that a grant lasts
  delegation.max_grants: The most grants below each root

  observation: Readings from named sources, and gates that open only on fresh, good ones
  observation.readings: What may be reported
  observation.readings.sources: The principals that may report it. The last report counts.
  observation.readings.shared: It is the same for every subject
  observation.readings.indirect: It comes only through a module's own kinds, and not by `observation.report`
  observation.gates: Each gate's checks, all of which must pass for it to be open
  observation.gates.reading: One of `readings`
  observation.gates.max_age: How old the reading may be
  observation.gates.min: The least value that passes
  observation.gates.max: The greatest value that passes
  observation.gates.is: The states that pass
  observation.skew: How far ahead a source's clock may be
  observation.keep: How long a reading is remembered

  resource: Budgets and gauges, and the modes that they put agents in
  resource.budgets: Limits on spending
  resource.budgets.name: Unique among budgets and gauges
  resource.budgets.meter: What it counts. That is `tokens`, `money`, `calls`, or any name that you charge with `resource.spend` or a receipt.
  resource.budgets.limit: Spending exactly this is allowed, and more is denied
  resource.budgets.per: Whether all actors share it, as they do if this is left out, or each has its own
  resource.budgets.window: When spending stops counting. Left out, it never does.
  resource.budgets.kinds: Only these kinds of action spend from it, and are halted by it
  resource.gauges: Measured levels, such as a temperature, that tighten the mode
  resource.gauges.name: Unique among budgets and gauges
  resource.gauges.per: Whether its mode binds every action, as it does if this is left out, or only the actor whose readings they are
  resource.gauges.worse: Say `lower` for one that falls, as a battery does
  resource.gauges.degraded: The reading from which actions get a notice
  resource.gauges.gated: The reading from which actions wait for approval
  resource.gauges.halted: The reading from which actions are denied
  resource.degraded_at: The share of a budget from which spending gets a notice
  resource.gated_at: The share of a budget from which spending waits for approval
  resource.permit_ttl: How long a reservation waits for its receipt. After that it stays charged, and a late receipt can only add to it.

  authority: Risks, approvals and halts
  authority.approval_ttl: How long a request waits, and how long its answer then stands
  authority.max_waiting: Open approvals for one actor, past which escalations are denied
  authority.kinds: The least risk of a whole kind of action
  authority.breaker: Stops an action that keeps failing
  authority.breaker.failures: How many failures in a row stop it
  authority.breaker.window: How long it is then denied, unless something else succeeds

  protocol: Holds a policy to the layers above it
  protocol.above: The layer above, as `av policy show` prints it. Write `extends` instead.

  lifecycle: A model acts only once someone other than its producer has tested it
  lifecycle.slots: The places that a model can fill, each with one active model
  lifecycle.slots.actors: The actors that cannot act while it has no active model
  lifecycle.suites: The frozen benchmarks, all of which a candidate must pass
  lifecycle.suites.digest: Of the suite's content. An evaluator must give the same to begin a run.
  lifecycle.suites.cases: How many cases it has
  lifecycle.suites.need: How many must pass. Left out, all must.
  lifecycle.suites.evaluators: The principals that may run it
  lifecycle.candidate_ttl: How long a candidate is remembered
  lifecycle.open: The section needs no slots or suites, since modules put their own candidates on trial

  context: What an actor may read, and where it may then send things
  context.tiers: The tiers of sensitivity, the most open first
  context.clearance: What an actor that is not in `actors` may retrieve
  context.actors: What each actor may retrieve
  .tier: The highest of `tiers` that it may read
  context.clearance.sources: The only sources that it may read, each with what is below it by `/`
  context.actors.sources: The only sources that it may read, each with what is below it by `/`
  context.destinations: The highest tier that each destination may be sent. One that is not listed is in the first tier.
  context.hosts: The highest tier that each host may be sent

  sovereignty: Whose data may go where, for what, and on what basis
  sovereignty.classes: The classes of data. Any other is denied.
  sovereignty.purposes: The purposes of a transfer. Any other is denied.
  sovereignty.regions: Named groups of regions, for rules to use
  sovereignty.destinations: Where data may be sent. Any other is denied.
  sovereignty.destinations.region: Where it is
  sovereignty.destinations.own: It is yours, and no third party
  sovereignty.rules: Every rule that applies to a transfer must be satisfied. One with neither `agreements` nor `consent` prohibits.
  sovereignty.rules.classes: It applies only to these classes
  sovereignty.rules.exempt: It does not apply to these classes
  sovereignty.rules.purposes: It applies only to these purposes
  sovereignty.rules.from: It applies only to subjects in these regions, and to any whose region is not given
  sovereignty.rules.to: It applies only to destinations in these regions
  sovereignty.rules.except: It does not apply to destinations in these regions
  sovereignty.rules.third_parties: It applies only to destinations that are not `own`
  sovereignty.rules.agreements: It is satisfied if the destination has one of these on record, whatever the subject has said
  sovereignty.rules.consent: It is satisfied by the subject's consent (`opt_in`), or until they withdraw (`opt_out`)
  sovereignty.recorders: The roles that may record consent and its withdrawal, beside the Steward

  persistence: Versioned facts that a model cannot talk its way past
  persistence.classes: The classes of fact, each with its rules
  persistence.classes.authors: The roles that may write. The Steward always may.
  persistence.classes.proposers: The roles whose writes wait for the Steward's approval
  persistence.classes.states: The only values, each with those that may follow it. `[]` is final, and staying in a state must be listed too.
  persistence.classes.start: The states in which a fact may begin. Left out, it may begin in any.
  persistence.classes.cas: Every write must name the version that it replaces, or 0 for a new fact

  spatial: Every point of a move must lie in every keep-in zone, and touch no keep-out zone
  spatial.maps: Spaces in latitude and longitude, each with its named zones
  spatial.planes: Spaces in two quantities of your own, each with its named zones
  .keep: Whether moves must stay in the zone, or out of it
  .polygon: Its vertices. It may be concave, and may not cross itself.
  .circle: Its area, in place of a polygon
  .center: The circle's centre
  .radius: The circle's radius
  .lat: Latitude, negative for south
  .lon: Longitude, negative for west
  .x: The first coordinate
  .y: The second coordinate
  .floor: The zone's lowest height
  .ceiling: The zone's greatest height
  .from: When its window opens. Outside the window a keep-in zone admits nothing, and a keep-out zone does not count.
  .until: When its window closes

vigil:
  shell: Judges the programs that a command would run
  shell.programs: If given, the only programs that may run, apart from the shell's builtins
  shell.commands: Rules that are tried on every program that a command would run
  shell.commands.match: A program and some of its words, perhaps with a last `*`
  shell.commands.risk: The risk of a command that fits
  shell.trusted_code: Where code counts as the workspace's own
  shell.confined: The risks that take the place of those in `risks` under `av confine`
  shell.risks: The risk of each thing that a command may do
  .workspace_code: Running the workspace's own code, as building and testing do
  .outside_code: Running code from outside the workspace
  .unreadable: Code, a path or a host that cannot be known
  .unknown_program: A program or subcommand that is not known
  shell.risks.destroy: Losing work, as `rm -r`, `git reset --hard` and a forced push do
  shell.risks.plant: Leaving code to run later, as `crontab` does
  shell.risks.privilege: Gaining privilege, as `sudo` does
  shell.risks.system: Changing the machine, as `apt install` and `docker run` do
  shell.risks.publish: Changing a remote service, as `npm publish` and `terraform apply` do
  shell.risks.push: An ordinary `git push`
  shell.risks.environment: Printing every variable
  shell.risks.credential: Printing or sending a secret that is in no file

  filesystem: Judges the paths of every action
  filesystem.runs_later: The paths that it is a `plant` to change
  filesystem.risks: The risk of each thing that is done to files
  filesystem.risks.delete: Any delete, by a file action or a command
  filesystem.risks.delete_tree: Deleting a directory and all below it, other than by a command
  filesystem.risks.plant: Changing a path in `runs_later`
  filesystem.risks.unsearched: Reaching a tree that is too large to search, or is on another machine

  browser: Judges the hosts of every action, and downloads
  browser.send_to: The hosts that may be sent data without the risk `send`. They must be in `boundary.hosts` too.
  browser.program_endings: The endings of a name that make a download a program
  browser.risks: The risk of each thing that is done on the network
  browser.risks.send: Sending data to a host
  browser.risks.download: A download
  browser.risks.download_program: A download of a program

  agent: Judges tools that have no kind of their own, and holds actions to gates
  agent.tools: The risk of a tool that is not declared, by its name or a beginning such as `mcp.github.*`. Its paths are held to what is protected, and not to the scopes.
  agent.gates: For a kind of action, those of `observation.gates` that must be open
  agent.risks: The risk of what is not listed
  agent.risks.unknown_tool: A tool that is neither declared nor in `tools`
  agent.risks.search: A web search

custom:
  tools: Your own tools. Each is a kind of action.
  tools.role: A role that the principal must have
  tools.risk: The risk of every use. Left out, it is `low`.
  tools.args: Its arguments. Any other is an error.
  tools.args.type: What the argument holds
  tools.args.list: It is a list, of 1 to 1,000. A claim that names it is made for each item.
  tools.args.optional: It may be left out
  tools.args.choices: The only values of a `name` or `text`
  tools.args.min: A smaller quantity is denied
  tools.args.max: A greater quantity is denied
  tools.args.access: What the tool does with a `path`, which must have this
  tools.claims: What it asks of the Laws. Each item has one claim, and perhaps `when`.
  tools.claims.risk: Tells Authority that the use is this risky
  tools.claims.because: Why it has that `risk`, for the Steward to read
  tools.claims.spend: Tells Resource what it costs
  tools.claims.spend.meter: What is spent
  tools.claims.spend.amount: How much
  tools.claims.spend.estimate: A receipt can correct the amount
  tools.claims.retrieve: Tells Context that it returns material with these labels
  tools.claims.retrieve.label: An argument of the type `label`
  tools.claims.retrieve.tier: The material's tier, in place of a label
  tools.claims.retrieve.source: The material's source, in place of a label
  tools.claims.disclose: Tells Context that it sends what the agent knows somewhere
  tools.claims.disclose.to: The destination
  tools.claims.ready: Asks Observation for an open gate
  tools.claims.ready.gate: One of `observation.gates`
  tools.claims.ready.subject: What the readings must be about
  tools.claims.transfer: Tells Sovereignty that it sends someone's data
  tools.claims.transfer.class: One of `sovereignty.classes`
  tools.claims.transfer.destination: One of `sovereignty.destinations`
  tools.claims.transfer.purpose: One of `sovereignty.purposes`
  tools.claims.transfer.region: Where the subject is
  tools.claims.transfer.subject: Whom the data is about
  tools.claims.withdraw: Tells Sovereignty that someone has said no
  tools.claims.withdraw.subject: Who has
  tools.claims.withdraw.purpose: To what. Left out, to every purpose.
  tools.claims.require: Asks Persistence for a fact with one of some values, or none of them
  .class: One of `persistence.classes`
  .key: The fact's key
  tools.claims.require.is: The values that pass
  tools.claims.require.not: The values that do not pass
  tools.claims.require.or_absent: An absent fact passes too
  tools.claims.write: Has Persistence write a fact when the action is allowed, whether or not the effect then succeeds
  tools.claims.write.value: The new value
  tools.claims.write.version: The version that it replaces, or 0 for a new fact
  tools.claims.write.lock: The fact is then locked
  tools.claims.move: Tells Spatial that something goes in a straight line
  tools.claims.move.space: One of `spatial.maps` or `spatial.planes`
  tools.claims.move.to: An argument of the type `position` or `point`
  tools.claims.move.from: Where a move with no `body` starts
  tools.claims.move.body: What moves. Each move starts where its last allowed one ended.
  tools.claims.move.takes: How long the whole move may last
  tools.claims.within: Asks Spatial that two quantities be inside an envelope
  tools.claims.within.space: One of `spatial.planes`
  tools.claims.within.x: The first quantity
  tools.claims.within.y: The second quantity
  tools.claims.model: Tells Lifecycle whose work it is
  tools.claims.model.digest: The model's digest
  tools.claims.when: Tests of arguments, all of which must hold for the claim to be made
  tools.claims.when.is: The argument is one of these
  tools.claims.when.not: The argument is none of these
  tools.claims.when.above: The argument is above this
  tools.claims.when.below: The argument is below this
  tools.claims.when.at_least: The argument is at least this
  tools.claims.when.at_most: The argument is at most this
  tools.claims.when.given: The argument is present, or with false is absent
  tools.claims.when.or_absent: The test also holds if the argument is absent

flight:
  base: The pilots, the aircraft, and the limits of every flight. A bare section number is of 14 CFR.
  base.max_height: The ceiling above the take-off point, or within 400 ft of a structure above its `top`
  base.max_speed: The greatest speed of a leg
  base.brisk_speed: A faster leg waits for the Steward
  base.min_height: A lower leg waits for the Steward
  base.min_visibility: The least visibility
  base.cloud_below: The least distance below cloud
  base.cloud_beside: The least distance beside cloud
  base.reserve: The share of the battery that must be left on getting home
  base.detour: What is added to the cost of the straight way home
  base.currency: For how many calendar months a pilot's training counts
  base.night_training: A pilot who was trained before this day may not fly by night
  base.twilight: How long before sunrise and after sunset it is not yet night
  base.telemetry_age: When an aircraft's telemetry is stale
  base.conditions_age: When a report of the weather is stale
  base.checklist: What the pilot must have checked before arming
  base.manoeuvres: The risk of each manoeuvre. One that is not listed is `high`, and waits.
  base.structures: The structures above which an aircraft may climb
  base.structures.center: Where it stands
  .lat: Latitude, negative for south
  .lon: Longitude, negative for west
  base.structures.top: Its height above the take-off point
  base.pilots: The remote pilots
  base.pilots.trained: The day of their latest training
  base.aircraft: The profile of each aircraft, by its actor's name
  base.aircraft.endurance: How long a full battery lasts at `cruise`
  base.aircraft.cruise: The speed of a leg that names none
  base.aircraft.climb: Its rate of climb
  base.aircraft.descent: Its rate of descent
  base.aircraft.range: How far from home it can be seen (107.31, which gives no distance)
  base.aircraft.max_wind: The most wind, from the maker's manual. Part 107 sets no limit, and left out there is none.

  searchandrescue: Keeps searching aircraft apart, checked in and in reach
  searchandrescue.vertical: The gap between sectors that share ground
  searchandrescue.checkin: The longest time between check-ins
  searchandrescue.reserve: The battery left on landing, at extended range
  searchandrescue.link_margin: The decibels left at the farthest point, at extended range

  fire: Keeps every aircraft clear of a fire, its smoke and its crewed aircraft
  fire.heat_factor: The stand-off, in flame heights
  fire.min_standoff: The least stand-off
  fire.vicinity: How far past the stand-off the commander's airspace goes
  fire.calm: In no more wind than this, smoke also lies all round the fire
  fire.calm_smoke: How far round it lies then
  fire.below: The gap under a crewed aircraft
  fire.separation: The gap beside a crewed aircraft. 14 CFR 107.37 gives the duty, and no figure.
  fire.smoke_spread: How much the smoke widens on each side, for its length
  fire.smoke_time: The smoke reaches as far as the wind blows in this time, up to `vicinity`
  fire.lookahead: Flight allowed to a crewed aircraft on top of the leg's time
  fire.traffic_age: When a report of crewed aircraft is stale
  fire.wind_age: When a report of the wind is stale
  fire.perimeter_age: When a fire's perimeter is stale
  fire.max_authorisation: The longest authorisation

  lawenforcement: Lets an aircraft record only under a warrant or a declared emergency
  lawenforcement.max_warrant: The latest that a warrant may end, from when it is recorded
  lawenforcement.max_emergency: The longest emergency
  lawenforcement.review_within: From an emergency's declaration to its review
  lawenforcement.retention: From a recording's start to its destruction
  lawenforcement.max_hold: The longest that one order holds evidence
  lawenforcement.emergency_sensors: The sensors that an emergency may name

  thermal: Holds an infrared inspection to its height, resolution, pattern and weather
  thermal.conditions_age: When a report of the site's conditions is stale
  thermal.jobs.gsd: The greatest ground sample distance, in millimetres a pixel
  thermal.jobs.min_height: The least height above the ground
  thermal.jobs.max_height: The greatest height above the ground
  thermal.jobs.max_wind: The most wind
  thermal.jobs.min_contrast: The fewest kelvins between the target and its surroundings
  thermal.jobs.min_irradiance: The least sunlight, in W/m²
  thermal.jobs.max_irradiance: The most sunlight, in W/m²
  thermal.jobs.min_dry: The least time since the surface was wet

  survey: Holds a mapping flight to its resolution, overlap, sharpness and coverage
  survey.min_fix: The poorest position fix, whatever a mission asks

  .tolerance: How far a line may be from the mission's height, and so from its resolution
  .max_blur: The most motion blur, in pixels
  .max_skew: How far a line or an image may be off the mission's heading, in degrees
  .min_line: A shorter leg is no line of the pattern
  .coverage: The share of the area that the captures must cover
  .jobs: The sorts of job that a mission can name
  .jobs.front: The least overlap of images along a line
  .jobs.side: The least overlap between lines
  .cameras: The cameras that a mission can name. A width lies across the track.
  .cameras.sensor_width: In millimetres
  .cameras.focal_length: In millimetres
  .cameras.image_width: In pixels
  .cameras.image_height: In pixels
  .cameras.interval: The least time between images
  .cameras.exposure: In seconds. For a microbolometer, it is the time constant.

dispatch:
  base: The fleet and its airports. A bare section number is of 14 CFR.
  base.weights_in: The unit in which weights are shown
  base.valid_for: How long after the last signature, and how far from its planned time, a flight may depart
  base.types: The types of aircraft, with the figures from their manuals
  base.types.class: Its class, on which reserves and minimums depend
  base.types.engine: Its engines, on which reserves and runway factors depend
  base.types.fuel: Its tanks and its burn
  base.types.fuel.capacity: The most fuel on board
  base.types.fuel.cruise: The burn at cruise
  base.types.fuel.holding: The burn while holding. Left out, it is `cruise`.
  base.types.weights: Its greatest weights
  base.types.weights.ramp: On the ramp. Left out, it is `takeoff` and the taxi fuel.
  base.types.weights.takeoff: At take-off
  base.types.weights.landing: At landing
  base.types.weights.zero_fuel: Without fuel
  base.types.stations: The places that a release's `load` names
  base.types.stations.arm: Its distance from the datum
  base.types.stations.max: The most that it holds
  base.types.fuel_arms: The fuel's arm at rising weights of fuel
  base.types.fuel_arms.weight: A weight of fuel
  base.types.fuel_arms.arm: Its arm
  base.types.envelope: The limits of the centre of gravity at rising weights
  base.types.envelope.weight: A weight of the aircraft
  base.types.envelope.forward: The forward limit at that weight
  base.types.envelope.aft: The aft limit at that weight
  base.types.performance: Its tables, for a dry, level runway in still air, and their corrections
  base.types.performance.takeoff: The field length, which is the longer of going on and stopping
  base.types.performance.landing: The unfactored distance from 50 ft
  base.types.performance.climb: The net gradient with an engine out, in percent. A runway with obstacles needs it.
  .temperatures: The columns' temperatures, rising
  .rows: A row for each weight and pressure altitude, rising
  .rows.weight: The row's weight
  .rows.altitude: The row's pressure altitude
  .rows.cells: A figure for each temperature, or 0 where the manual allows none
  base.types.performance.climb_speed: The speed of `climb`, by which a tailwind flattens it
  base.types.performance.max_tailwind: The most tailwind
  base.types.performance.max_headwind: The most headwind that is given credit
  base.types.performance.headwind: How much each 10 kt of headwind shortens a distance
  base.types.performance.tailwind: How much each 10 kt of tailwind lengthens it
  base.types.performance.slope: How much each 1% of adverse slope lengthens it
  base.types.performance.wind_factored: The manual has already halved a headwind and added half to a tailwind
  base.types.performance.small: It is neither large, transport nor commuter category, so Part 135 asks for no landing factor
  base.types.performance.dry: Its limit on a dry runway
  base.types.performance.wet: Its figures on a wet runway
  base.types.performance.contaminated: Its figures on a contaminated runway. Left out, such a release is denied.
  .crosswind: The most crosswind
  .takeoff: What is added to the take-off distance
  .landing: What is added to the landing distance
  base.aircraft: The aircraft, by registration
  base.aircraft.type: One of `types`
  base.aircraft.empty: Its empty weight and balance
  base.aircraft.empty.weight: The empty weight
  base.aircraft.empty.arm: That weight's arm
  base.airports: The airports, by code
  base.airports.elevation: Above sea level
  base.airports.variation: Magnetic variation, such as `12W`, or `0`
  base.airports.forecast_from: The airport whose TAF counts if this one has none
  base.airports.uncontrolled: VFR flights need only the Class G minimums
  base.airports.isolated: A flag flight may go there with no alternate, on a longer reserve
  base.airports.visual_descent: The minima for a descent from the minimum en-route altitude under VFR, at an alternate with no approach
  base.airports.runways: Its runways, each end by its name
  base.airports.runways.length: The length for take-off
  base.airports.runways.landing_length: The length for landing, if that is less
  base.airports.runways.heading: In magnetic degrees
  base.airports.runways.rise: The far end's height above the near end
  base.airports.runways.obstacles: What a straight climb must clear
  base.airports.runways.obstacles.distance: Beyond the far end
  base.airports.runways.obstacles.height: Above the far end
  base.airports.approaches: Its instrument approaches, for your aircraft's category
  base.airports.approaches.kind: The sort of approach
  base.airports.approaches.runway: The runway that it serves. Only a circling one may have none.
  base.airports.approaches.height: The decision height or minimum descent height above the airport
  base.airports.approaches.visibility: The visibility that it needs
  base.airports.approaches.alternate: Its published alternate minima, for Part 91
  base.airports.approaches.not_alternate: It does not count at an alternate
  .ceiling: The ceiling's part of that
  .visibility: The visibility's part of that

  observations: How fresh the weather, the NOTAMs and the aircraft's status must be
  observations.report_age: The oldest METAR
  observations.forecast_age: The oldest TAF
  observations.notam_age: The oldest NOTAM briefing
  observations.status_age: The oldest status of the aircraft
  observations.report_reach: How long a report counts beside the forecast, after the departure
  observations.closure_margin: Time clear of a closure. It is a company margin, and can be waived.

  fuel: Reserves, alternates and minima
  fuel.least_burn: A trip or alternate figure is refused if it is less than this share of the cruise burn for its time
  fuel.alternate_adds: Added to an approach's minima at an alternate
  fuel.marginal: Under Part 121, a second alternate is needed if the destination and the first both clear their minima by less. 121.619 gives no figure.
  fuel.ceiling_controls: Landing minimums include the ceiling, and not only visibility
  fuel.extra: A company margin of fuel, which can be waived
  fuel.extra_time: A company margin of time at cruise, which can be waived

  runway: The landing factor, and company margins that can be waived
  runway.on_demand: You are an eligible on-demand operator, so under Part 135 a turbine may land within 80% of the runway
  runway.spare: Runway that must be left over
  runway.crosswind: A lower limit on crosswind than the type's
  runway.tailwind: A lower limit on tailwind than the type's

  crewduty: The pilots, their qualifications and their duty
  crewduty.buffer: A company margin before Table B's limit, which can be waived
  crewduty.post_flight: Duty after arrival, before rest begins
  crewduty.max_entries: The most records of duty for each pilot. Each is kept for 400 days.
  crewduty.pilots: The pilots, by the names of their tokens
  crewduty.pilots.medical: Their medical certificate
  crewduty.pilots.medical.class: Its class
  crewduty.pilots.medical.examined: The day of the examination
  crewduty.pilots.medical.age: Their age on that day
  crewduty.pilots.instrument: The last instrument check, or the earliest of the tasks that 61.57(c) counts
  crewduty.pilots.types: Those of `base.types` that they may fly
  crewduty.pilots.types.seat: The seat that they are qualified for
  crewduty.pilots.types.checked: The last proficiency check, or the training or flight review that stands for one
  crewduty.pilots.types.landings: The day of the third most recent take-off and landing. Flights do not update it.
  crewduty.pilots.types.night_landings: The same as `landings`, at night
  crewduty.pilots.types.single_pilot: They may fly the type alone, outside Part 121

chronicle:
  world: Who may write which facts
  world.tiers: The tier of authorship of each attribute. No policy frees a motive, a goal, the plot or a death.
  world.other: The tier of an attribute that is not listed
  world.max_wait: A model that passes more of the story's time at once waits for a human

  combat: Fights, with dice that the model cannot steer
  combat.rulings: The risk of what is a ruling. At `low` or `medium`, a model can heal, skip turns and restart fights at will.
  combat.rest: How much of the story's time a long rest takes
  combat.rest_every: How often a character can take one

  narrative: The limits of a passage, which bind a human's too
  narrative.min_words: The fewest words
  narrative.max_words: The most words
  narrative.rating: The highest rating that a passage may declare. These follow no rating board.
  narrative.banned: Words and phrases that no passage may hold

  module: What an adventure's file must have
  module.parts: The narrative parts, each of which some scene must have
  module.max_encounter: The most that an encounter may be worth, against the party's levels

agency:
  registry: Who each agent is, and what it may spend
  registry.issuer: The issuer in new GAIDs
  registry.concurrency: How many acts may await a receipt, for an agent that gives no limit
  registry.default_tokens: What an act is charged if it gives no `tokens`
  registry.task_ttl: A workload's spending is forgotten after this long without any
  registry.assurance_ttl: How long an assurance of a profile lasts
  registry.overseen: The kinds that oversight tiers 1 and 2, and assurance, apply to
  registry.role_prefix: Begins the name of a person's role
  registry.assure_all: An agent needs assurance from the start, and not only after its profile changes

  access: What agents may do with their tools, to what, when, and where the data may go
  access.undeclared: The risk of a tool that is not in `tools`
  access.unmarked: That risk once any tool is declared, or for an agent above `internal`
  access.personal: The risk of sending personal data
  access.resources: The tier of each resource, from `context.tiers`
  access.tools: What each tool does
  access.tools.does: Its operations
  access.tools.resource: One of `resources`
  access.tools.reversible: What it executes can be undone
  access.tools.to: The destination that it sends to
  access.tools.carries: The sorts of personal data that it may send without the risk `personal`
  access.tools.class: The class of what it sends, from `sovereignty.classes`
  access.tools.purpose: Why it sends that, from `sovereignty.purposes`
  access.teams: The agents in each team
  access.rules: Rules, each of which can only restrict
  access.rules.when: The acts that the rule applies to. Left out, it applies to all.
  access.rules.when.agents: Those of these agents, or of `teams`
  access.rules.when.teams: Those of these teams, or of `agents`
  access.rules.when.users: Those for one of these users or supervisors
  access.rules.when.tools: Those with one of these tools
  access.rules.when.resources: Those on one of these resources
  access.rules.when.ops: Those that do one of these operations
  access.rules.preset: The only rights
  access.rules.ops: The only operations
  access.rules.tools: The only tools
  access.rules.risk: The risk of each act
  access.rules.clearance: The highest of `context.tiers` that may be read
  access.rules.destinations: The only destinations
  access.rules.hours: The only hours
  access.rules.hours.from: The time of day at which they begin
  access.rules.hours.until: The time of day at which they end, which is on the next day if it is the earlier
  access.rules.hours.days: The days on which they begin. Left out, every day.
  access.rules.hours.utc_offset: The clock's minutes ahead of UTC. It does not follow daylight saving.
  access.rules.max: An act with a greater `amount` is denied
  access.rules.approve_above: An act with a greater `amount` waits for approval
  access.rules.principals: The only credentials, by name
  access.rules.roles: The credential must have one of these roles
  access.rules.users: The act must name one of these users
  access.rules.gates: Those of `observation.gates` that must be open, about the agent
  access.rules.text_gates: Those that must be open about the digest of the act's `text`

  work: Workloads, and the most that a contract may ask for
  work.lease_ttl: The longest lease between heartbeats
  work.span: The longest from opening to the deadline
  work.stall: No lease is renewed past this long after the last new checkpoint
  work.retries: The most claims after the first
  work.effects: The most uses of tools under all of a workload's leases
  work.max_open: The most workloads of one owner that have not ended
  work.max_kept: The most workloads of one owner, ever
  work.tools: The tools that may be used only under a lease, or only as a result's effect

  memory: What agents may remember, by class
  memory.roles: The privileges of each role that `memory.assign` can give
  memory.roles.read: The classes that it may read
  memory.roles.write: The classes that it may add to
  memory.roles.edit: The classes in which it may replace a memory, or deprecate a candidate
  memory.roles.delete: The classes that it may delete from
  memory.roles.verify: The classes in which it may verify, resolve a conflict, or deprecate what is verified
  memory.default_role: The role of an agent that has been assigned none
  memory.default_tier: The tier of a new memory that is given none
  memory.max_new: How many keys an agent may add, until it is assigned a role again
  memory.max_bytes: The longest content in each class
  memory.max_bytes.M1: Of identity and governance
  memory.max_bytes.M2: Of project decisions
  memory.max_bytes.M3: Of shared working notes and handoffs
  memory.max_bytes.M4: Of lessons
  memory.max_bytes.M5: Of pointers to documents
  memory.read_only: No agent may change any memory

  continuity: Botlets, and work at a site that has lost its models or its network
  continuity.sites: Each site, and the reading that gives its mode
  continuity.stationed: The agents that work at one site only, each with that site
  continuity.protos: The catalogue of proto-Botlets
  continuity.learning: What makes a Botlet `learning`
  continuity.senior: What makes a Botlet `senior`
  .runs: How many of its latest outcomes count
  .ok: The share of those that must be `ok`. The default is AgencyDomains'.
  continuity.report_age: How long a report of a mode lasts
  continuity.window: How late work or a change of mode may be entered
  continuity.outcome_within: When a run's outcome is overdue
  continuity.max_open: The most runs of a Botlet that lack an outcome or a fallback
  continuity.max_botlets: The most Botlets of one agent, retired ones included
