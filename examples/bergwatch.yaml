# yaml-language-server: $schema=../docs/bergwatch.schema.json
# Every key is described in docs/configuration.md. To see what a table gets:
#   bergwatch explain lake.finance.ledger --config examples/bergwatch.yaml

poll-interval: 30s
unreadable-after: 5m
external-url: https://bergwatch.example.com   # where the links in messages lead

api:
  token: ${env:BERGWATCH_TOKEN}

catalogs:
  lake:
    type: rest
    uri: https://catalog.example.com/api/catalog
    token: ${env:LAKE_TOKEN}                  # or ${file:/run/secrets/lake}
    requests-per-second: 50
    exclude: ["lake.scratch.**"]

receivers:
  chat:
    type: slack
    url: ${env:SLACK_URL}
  pager:
    type: pagerduty
    routing-key: ${env:PAGERDUTY_KEY}
    min-severity: critical

# Every matching rule applies, and a later one overrides an earlier one key by key.
rules:
  - match: "lake.**"
    team: platform
    notify: [chat]
    freshness: {max-age: 24h}
    uniform: {max-lag: 15m}
    maintenance:
      - {cron: "0 2 * * SUN", duration: 90m, zone: Europe/London}

  # A load in the six hours before seven on each working day. An hour late, it pages.
  - match: "lake.finance.*"
    team: finance
    runbook: https://wiki.example.com/finance/late-loads
    notify: [chat, pager]
    freshness:
      due: "0 7 * * MON-FRI"
      zone: Europe/London
      within: 6h
      skip: [2026-12-25, 2026-12-28, 2027-01-01]
      critical-after: 1h
    drift:
      breaking: [type_widened]
      ignore: ["_etl_*"]

  # A stream may have nothing to load, but its writer must be alive.
  - match: "lake.events.**"
    poll-interval: 10s
    hold-down: 10m
    freshness:
      clock: commit
      max-age: {warning: 15m, critical: 2h}

  # Every region must have recent events, no day may be missing, and no column may turn all null.
  - match: "lake.events.page_views"
    event-time: {column: event_ts, max-age: 6h, per: region, complete: day}
    nulls: on

  # Measured and shown, but never an incident about its data.
  - match: "lake.**.*_backup"
    severity: info
    freshness: off
    drift: off
