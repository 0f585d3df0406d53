# Alert rules for bergwatch. docs/runbook.md has an entry for each alert.
#
# The chart ships this file, and narrows every job=~".+" in it to its own release.
groups:
  - name: bergwatch-tables
    rules:
      # bergwatch has already judged each table by its own rules, grace periods and snoozes, so the
      # alerts below follow its open incidents, and need no threshold and no "for".
      #
      # The first half drops the replica's labels: a table that two replicas export is one alert.
      # The second half carries the last result forward while some shard is exported by nobody, as
      # in a rebalance, a restart or an outage, until bergwatch has been gone for an hour. It is
      # one expression so that both halves see the same scrapes.
      - record: bergwatch:incident_open:max
        expr: |
          max by (namespace, job, catalog, table_namespace, table, kind, severity, team, root_table, waiting) (
            bergwatch_incident_open{job=~".+", state!="snoozed"}
          )
          or on (namespace, job, catalog, table_namespace, table, kind) (
            bergwatch:incident_open:max{job=~".+"}
            and on (namespace, job) max_over_time(bergwatch_shards{job=~".+"}[1h])
            unless on (namespace, job) (
              count by (namespace, job) (max by (namespace, job, shard) (bergwatch_shard_owned{job=~".+"}))
              >= max by (namespace, job) (bergwatch_shards{job=~".+"})
            )
          )

      - alert: BergwatchTableStale
        expr: bergwatch:incident_open:max{job=~".+", kind="stale"}
        annotations:
          summary: A table has missed its freshness deadline.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} was read after its deadline and had no new data.{{ if $labels.waiting }} It is waiting on {{ $labels.root_table }}.{{ end }}"
          runbook_url: docs/runbook.md#bergwatchtablestale

      - alert: BergwatchUniformLag
        expr: bergwatch:incident_open:max{job=~".+", kind="uniform_lag"}
        annotations:
          summary: Iceberg readers of a UniForm table are behind Delta.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has Delta commits that were not converted in time."
          runbook_url: docs/runbook.md#bergwatchuniformlag

      - alert: BergwatchSchemaDrift
        expr: bergwatch:incident_open:max{job=~".+", kind="schema_drift"}
        annotations:
          summary: A table's schema changed in a way that breaks readers.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} differs from its accepted schema."
          runbook_url: docs/runbook.md#bergwatchschemadrift

      - alert: BergwatchTableDropped
        expr: bergwatch:incident_open:max{job=~".+", kind="dropped"}
        annotations:
          summary: A watched table is gone.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} is no longer in its catalog."
          runbook_url: docs/runbook.md#bergwatchtabledropped

      - alert: BergwatchTableUnreadable
        expr: bergwatch:incident_open:max{job=~".+", kind="unreadable"}
        annotations:
          summary: A table cannot be read.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has been unreadable for longer than its grace period."
          runbook_url: docs/runbook.md#bergwatchtableunreadable

      - alert: BergwatchCatalogUnreachable
        expr: bergwatch:incident_open:max{job=~".+", kind="catalog_unreachable"}
        annotations:
          summary: A catalog or its storage is failing.
          description: "The tables of {{ $labels.catalog }} are not being watched."
          runbook_url: docs/runbook.md#bergwatchcatalogunreachable

      - alert: BergwatchLateData
        expr: bergwatch:incident_open:max{job=~".+", kind="late_data"}
        annotations:
          summary: A table's newest events are too old.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has no recent events, or some of its partitions have none."
          runbook_url: docs/runbook.md#bergwatchlatedata

      - alert: BergwatchMissingData
        expr: bergwatch:incident_open:max{job=~".+", kind="missing_data"}
        annotations:
          summary: A table has periods without rows.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has a gap between periods that have rows."
          runbook_url: docs/runbook.md#bergwatchmissingdata

      - alert: BergwatchNullColumns
        expr: bergwatch:incident_open:max{job=~".+", kind="nulls"}
        annotations:
          summary: A table's columns arrive null.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has too many nulls in its newest load."
          runbook_url: docs/runbook.md#bergwatchnullcolumns

      # Every other kind, so that a new one is never silent. BergwatchPollsOverdue covers unobserved.
      - alert: BergwatchTableIncident
        expr: |
          bergwatch:incident_open:max{
            job=~".+",
            kind!~"stale|uniform_lag|schema_drift|dropped|unreadable|catalog_unreachable|unobserved",
            kind!~"late_data|missing_data|nulls"
          }
        annotations:
          summary: A table breaks one of its rules.
          description: "{{ $labels.catalog }}.{{ with $labels.table_namespace }}{{ . }}.{{ end }}{{ $labels.table }} has an open {{ $labels.kind }} incident."
          runbook_url: docs/runbook.md#bergwatchtableincident

  # A catalog's or a receiver's series come from one replica at a time. max_over_time bridges the
  # hand-over, which would otherwise start "for" again.
  - name: bergwatch-monitor
    rules:
      - alert: BergwatchAbsent
        expr: absent(bergwatch_shards{job=~".+"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No table is being watched.
          description: No bergwatch replica has been running, ready and scraped for five minutes.
          runbook_url: docs/runbook.md#bergwatchabsent

      - alert: BergwatchShardsMissing
        expr: |
          max by (namespace, job) (bergwatch_shards{job=~".+"})
          - (
            count by (namespace, job) (max by (namespace, job, shard) (bergwatch_shard_owned{job=~".+"}))
            or 0 * max by (namespace, job) (bergwatch_shards{job=~".+"})
          ) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Some tables are missing from Prometheus.
          description: "No scraped replica exports {{ $value }} of the shards, so their tables raise no alert."
          runbook_url: docs/runbook.md#bergwatchshardsmissing

      # A catalog that is down, or a topology that is behind, makes polls look late too.
      - alert: BergwatchPollsOverdue
        expr: |
          max by (namespace, job, catalog) (max_over_time(bergwatch_catalog_overdue_tables{job=~".+"}[2m])) > 0
          unless on (namespace, job, catalog) min_over_time(bergwatch_catalog_up{job=~".+"}[2m]) == 0
          unless on (namespace, job) bergwatch_topology_lag_seconds{job=~".+"} > 60
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Tables are not being polled on time.
          description: "Polls of up to {{ $value }} tables of {{ $labels.catalog }} are late."
          runbook_url: docs/runbook.md#bergwatchpollsoverdue

      - alert: BergwatchTopologyBehind
        expr: max by (namespace, job) (bergwatch_topology_lag_seconds{job=~".+"}) > 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: What the pollers see is not being processed.
          description: "Verdicts and incidents are {{ $value | humanizeDuration }} behind."
          runbook_url: docs/runbook.md#bergwatchtopologybehind

      - alert: BergwatchDeliveriesStuck
        expr: max by (namespace, job, receiver) (max_over_time(bergwatch_receiver_oldest_pending_seconds{job=~".+"}[2m])) > 900
        labels:
          severity: critical
        annotations:
          summary: Incidents are not reaching a receiver.
          description: "A message for {{ $labels.receiver }} has waited for {{ $value | humanizeDuration }}."
          runbook_url: docs/runbook.md#bergwatchdeliveriesstuck

      - alert: BergwatchDeliveriesRefused
        expr: sum by (namespace, job, receiver) (increase(bergwatch_receiver_refused_total{job=~".+"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A receiver turned messages down.
          description: "{{ $labels.receiver }} refused messages, which will not be sent again."
          runbook_url: docs/runbook.md#bergwatchdeliveriesrefused

      - alert: BergwatchListingIncomplete
        expr: |
          max by (namespace, job, catalog) (max_over_time(bergwatch_catalog_listing_incomplete{job=~".+"}[2m])) == 1
          unless on (namespace, job, catalog) min_over_time(bergwatch_catalog_up{job=~".+"}[2m]) == 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Part of a catalog cannot be listed.
          description: "New tables of {{ $labels.catalog }} may go unnoticed."
          runbook_url: docs/runbook.md#bergwatchlistingincomplete

      - alert: BergwatchEventsDiscarded
        expr: sum by (namespace, job) (increase(bergwatch_events_total{job=~".+", outcome=~"malformed|failed"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: The topology skipped records.
          description: Records on the events topic could not be read or applied.
          runbook_url: docs/runbook.md#bergwatcheventsdiscarded

      - alert: BergwatchConfigurationRefused
        expr: min by (namespace, job) (bergwatch_configuration_valid{job=~".+"}) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The configuration file was refused.
          description: The last good configuration stays in force, but a replica that restarts will not come up.
          runbook_url: docs/runbook.md#bergwatchconfigurationrefused

      - alert: BergwatchEvidenceBehind
        expr: max by (namespace, job) (bergwatch_evidence_behind{job=~".+"}) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: The evidence tables are not being written.
          description: Monitoring goes on, and the rows wait on Kafka until its retention passes.
          runbook_url: docs/runbook.md#bergwatchevidencebehind
