# The table alerts. Run with: promtool test rules deploy/prometheus/*.test.yaml
rule_files: [rules.yaml]
evaluation_interval: 1m

tests:
  - name: a stale table fires at once, and resolves as soon as its incident does
    interval: 1m
    input_series:
      - series: bergwatch_incident_open{job="b", instance="0", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="open"}
        values: _ _ 1 1 stale
      - {series: 'bergwatch_shards{job="b", instance="0"}', values: 1x10}
      - {series: 'bergwatch_shard_owned{job="b", instance="0", shard="0"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: BergwatchTableStale}
      - eval_time: 2m
        alertname: BergwatchTableStale
        exp_alerts: &orders
          - exp_labels: {job: b, catalog: lake, table_namespace: sales, table: orders, kind: stale, severity: warning, team: finance}
            exp_annotations:
              summary: A table has missed its freshness deadline.
              description: lake.sales.orders was read after its deadline and had no new data.
              runbook_url: docs/runbook.md#bergwatchtablestale
      - {eval_time: 4m, alertname: BergwatchTableStale}

  - name: a table that waits on another has its root's label, for inhibition
    interval: 1m
    input_series:
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="a", kind="stale", severity="warning", state="open", root_table="lake.a"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="b", kind="stale", severity="warning", state="open", root_table="lake.a", waiting="true"}', values: "1"}
    alert_rule_test:
      - eval_time: 0m
        alertname: BergwatchTableStale
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: a, kind: stale, severity: warning, root_table: lake.a}
            exp_annotations:
              summary: A table has missed its freshness deadline.
              description: lake.a was read after its deadline and had no new data.
              runbook_url: docs/runbook.md#bergwatchtablestale
          - exp_labels: {job: b, catalog: lake, table: b, kind: stale, severity: warning, root_table: lake.a, waiting: "true"}
            exp_annotations:
              summary: A table has missed its freshness deadline.
              description: lake.b was read after its deadline and had no new data. It is waiting on lake.a.
              runbook_url: docs/runbook.md#bergwatchtablestale

  # Replica 0 exports it, then nobody for seven minutes, then replica 1, then both, then replica 0.
  - name: a table that moves between replicas neither doubles its alert nor resets it
    interval: 1m
    input_series:
      - series: bergwatch_incident_open{job="b", instance="0", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="open"}
        values: 1 1 stale _x8 1 1 1 1
      - series: bergwatch_incident_open{job="b", instance="1", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="open"}
        values: _x9 1 1 1 1 stale
      - {series: 'bergwatch_shards{job="b", instance="1"}', values: 2x14}
      - {series: 'bergwatch_shard_owned{job="b", instance="0", shard="0"}', values: 1 1 stale _x8 1 1 1 1}
      - {series: 'bergwatch_shard_owned{job="b", instance="1", shard="0"}', values: _x9 1 1 1 1 stale}
      - {series: 'bergwatch_shard_owned{job="b", instance="1", shard="1"}', values: 1x14}
    alert_rule_test:
      - {eval_time: 8m, alertname: BergwatchTableStale, exp_alerts: *orders}
      - {eval_time: 12m, alertname: BergwatchTableStale, exp_alerts: *orders}
    promql_expr_test:
      # One series, with a sample at each of the 15 evaluations.
      - expr: sum(count_over_time(ALERTS{alertname="BergwatchTableStale", alertstate="firing"}[1h]))
        eval_time: 14m
        exp_samples: [{value: 15}]

  - name: an outage of bergwatch resolves nothing for an hour
    interval: 1m
    input_series:
      - series: bergwatch_incident_open{job="b", instance="0", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="open"}
        values: 1 stale
      - {series: 'bergwatch_shards{job="b", instance="0"}', values: 1 stale}
      - {series: 'bergwatch_shard_owned{job="b", instance="0", shard="0"}', values: 1 stale}
    alert_rule_test:
      - {eval_time: 59m, alertname: BergwatchTableStale, exp_alerts: *orders}
      - {eval_time: 62m, alertname: BergwatchTableStale}

  - name: an outage does not bring back an alert that had resolved
    interval: 1m
    input_series:
      - series: bergwatch_incident_open{job="b", instance="0", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="open"}
        values: 1 stale
      - {series: 'bergwatch_shards{job="b", instance="0"}', values: 1 1 stale}
      - {series: 'bergwatch_shard_owned{job="b", instance="0", shard="0"}', values: 1 1 stale}
    alert_rule_test:
      - {eval_time: 3m, alertname: BergwatchTableStale}

  - name: a snooze silences an alert, and an acknowledgement does not
    interval: 1m
    input_series:
      - series: bergwatch_incident_open{job="b", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="acknowledged"}
        values: 1 stale
      - series: bergwatch_incident_open{job="b", catalog="lake", table_namespace="sales", table="orders", kind="stale", severity="warning", team="finance", state="snoozed"}
        values: _ 1
      - {series: 'bergwatch_shards{job="b"}', values: 1 1}
      - {series: 'bergwatch_shard_owned{job="b", shard="0"}', values: 1 1}
    alert_rule_test:
      - {eval_time: 0m, alertname: BergwatchTableStale, exp_alerts: *orders}
      - {eval_time: 1m, alertname: BergwatchTableStale}

  - name: each kind of incident is one alert
    interval: 1m
    input_series:
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="uniform_lag", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="schema_drift", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="dropped", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="unreadable", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="volume", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="late_data", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="missing_data", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", table="t", kind="nulls", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", kind="catalog_unreachable", severity="critical", state="open"}', values: "1"}
      - {series: 'bergwatch_incident_open{job="b", catalog="lake", kind="unobserved", severity="critical", state="open"}', values: "1"}
    alert_rule_test:
      - eval_time: 0m
        alertname: BergwatchUniformLag
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: uniform_lag, severity: critical}
            exp_annotations:
              summary: Iceberg readers of a UniForm table are behind Delta.
              description: lake.t has Delta commits that were not converted in time.
              runbook_url: docs/runbook.md#bergwatchuniformlag
      - eval_time: 0m
        alertname: BergwatchSchemaDrift
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: schema_drift, severity: critical}
            exp_annotations:
              summary: A table's schema changed in a way that breaks readers.
              description: lake.t differs from its accepted schema.
              runbook_url: docs/runbook.md#bergwatchschemadrift
      - eval_time: 0m
        alertname: BergwatchLateData
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: late_data, severity: critical}
            exp_annotations:
              summary: A table's newest events are too old.
              description: lake.t has no recent events, or some of its partitions have none.
              runbook_url: docs/runbook.md#bergwatchlatedata
      - eval_time: 0m
        alertname: BergwatchMissingData
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: missing_data, severity: critical}
            exp_annotations:
              summary: A table has periods without rows.
              description: lake.t has a gap between periods that have rows.
              runbook_url: docs/runbook.md#bergwatchmissingdata
      - eval_time: 0m
        alertname: BergwatchNullColumns
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: nulls, severity: critical}
            exp_annotations:
              summary: A table's columns arrive null.
              description: lake.t has too many nulls in its newest load.
              runbook_url: docs/runbook.md#bergwatchnullcolumns
      - eval_time: 0m
        alertname: BergwatchTableDropped
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: dropped, severity: critical}
            exp_annotations:
              summary: A watched table is gone.
              description: lake.t is no longer in its catalog.
              runbook_url: docs/runbook.md#bergwatchtabledropped
      - eval_time: 0m
        alertname: BergwatchTableUnreadable
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: unreadable, severity: critical}
            exp_annotations:
              summary: A table cannot be read.
              description: lake.t has been unreadable for longer than its grace period.
              runbook_url: docs/runbook.md#bergwatchtableunreadable
      - eval_time: 0m
        alertname: BergwatchTableIncident
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, table: t, kind: volume, severity: critical}
            exp_annotations:
              summary: A table breaks one of its rules.
              description: lake.t has an open volume incident.
              runbook_url: docs/runbook.md#bergwatchtableincident
      - eval_time: 0m
        alertname: BergwatchCatalogUnreachable
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, kind: catalog_unreachable, severity: critical}
            exp_annotations:
              summary: A catalog or its storage is failing.
              description: The tables of lake are not being watched.
              runbook_url: docs/runbook.md#bergwatchcatalogunreachable
