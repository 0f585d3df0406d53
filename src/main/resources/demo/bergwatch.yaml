# The demo's configuration. Edit it while the demo runs: changes apply within seconds.
# The limits are seconds where real ones would be hours.
poll-interval: 2s
catalogs:
  demo:
    type: directory
    warehouse: WAREHOUSE
evidence: {flush-interval: 30s}
rules:
  - match: "demo.**"
    freshness: {max-age: 5m}
    uniform: {max-lag: 12s}
    objective: 99.5%
  - match: "demo.web.clicks"
    team: web
    freshness: {max-age: 15s}
  - match: "demo.web.sessions"
    team: analytics
    depends-on: [demo.web.clicks]
    freshness: {max-age: 18s}
  - match: "demo.sales.funnel"
    team: marketing
    depends-on: [demo.web.sessions, demo.sales.orders]
    freshness: {max-age: 21s}
  - match: "demo.finance.*"
    team: finance
    severity: critical
  - match: "demo.supply.*"
    team: supply
  - match: ["demo.finance.ledger", "demo.supply.shipments"]
    freshness: {max-age: auto, zone: UTC}
  - match: "demo.supply.inventory"
    volume: {max-drop: 50%, settle: 5s}
  - match: "demo.events.*"
    event-time: {column: event_ts, max-age: 20s, per: region, complete: day}
    nulls: on
