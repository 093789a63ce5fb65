# A fictional flight. av dispatch check judges it at this time; av dispatch sign always uses the clock.
at: 2026-06-12 1420Z

release: AV101-0612
part: 121
rules: IFR
night: no
passengers: 28
aircraft: N0AV1
captain: captain-a

departure:
  airport: ZZAA
  runway: 09
  time: 2026-06-12 1500Z
destination:
  airport: ZZBB
  runway: 27
  time: 2026-06-12 1645Z
  surface: wet
  temperature: 20 C
  pressure_altitude: 1,000 ft
alternates:
  - airport: ZZCC
    runway: 18
    time: 2026-06-12 1720Z
    temperature: 25 C
    pressure_altitude: 400 ft

load:
  crew: 600 lb
  forward cabin: 2,660 lb
  aft cabin: 2,660 lb
  hold: 1,100 lb

fuel:
  on_board: 8,400 lb
  taxi: 200 lb
  trip: 4,300 lb
  alternates: [1300 lb]

# Their past duty is in history.csv.
crew:
  - {pilot: captain-a, report: 2026-06-12 1400Z, zone: America/Chicago, acclimated: yes}
  - {pilot: officer-b, report: 2026-06-12 1400Z, zone: America/Chicago, acclimated: yes}

weather:
  - |
    METAR ZZAA 121353Z 10008KT 10SM FEW045 21/12 A2998 RMK AO2
    TAF ZZAA 121120Z 1212/1312 10008KT P6SM SCT050
  - |
    METAR ZZBB 121353Z 25010KT 5SM -RA BR OVC015 18/16 A2990 RMK AO2
    TAF ZZBB 121130Z 1212/1312 25012KT 5SM -RA BR OVC015
      TEMPO 1216/1219 26014G20KT 2SM RA BR OVC008
      FM122100 29010KT P6SM BKN035
  - |
    METAR ZZCC 121353Z 19007KT 10SM SCT040 23/14 A2995 RMK AO2
    TAF ZZCC 121125Z 1212/1312 19009KT P6SM BKN045

notams:
  checked: 2026-06-12 1410Z
  airports:
    ZZAA: none
    ZZBB: |
      !ZBB 06/014 ZBB TWY B BTN RWY 09/27 AND TWY A CLSD 2606100600-2606202200
      !ZBB 06/021 ZBB RWY 09/27 CLSD DLY 0300-0900 2606110300-2606150900
    ZZCC: none

status:
  airworthy: yes
  at: 2026-06-12 1100Z
  hours: "8412:30"
  cycles: 6120
  deferred:
    - {item: left landing light, category: C, found: 2026-06-08}
  due:
    - {item: A check, date: 2026-07-15, hours: "8450:00", cycles: 6200}
