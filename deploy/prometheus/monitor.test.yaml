# The alerts about bergwatch itself.
rule_files: [rules.yaml]
evaluation_interval: 1m

tests:
  - name: a restart is not an absence, but five minutes are
    interval: 1m
    input_series:
      - {series: 'bergwatch_shards{job="b"}', values: 6 6 stale _ 6 6 stale}
    alert_rule_test:
      - {eval_time: 3m, alertname: BergwatchAbsent}
      - {eval_time: 10m, alertname: BergwatchAbsent}
      - eval_time: 11m
        alertname: BergwatchAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No table is being watched.
              description: No bergwatch replica has been running, ready and scraped for five minutes.
              runbook_url: docs/runbook.md#bergwatchabsent

  - name: a shard that two replicas export does not make up for one that none does
    interval: 1m
    input_series:
      - {series: 'bergwatch_shards{job="b", instance="0"}', values: 2x20}
      - {series: 'bergwatch_shard_owned{job="b", instance="0", shard="0"}', values: 1x20}
      - {series: 'bergwatch_shard_owned{job="b", instance="1", shard="0"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: BergwatchShardsMissing}
      - eval_time: 10m
        alertname: BergwatchShardsMissing
        exp_alerts:
          - exp_labels: {job: b, severity: critical}
            exp_annotations:
              summary: Some tables are missing from Prometheus.
              description: No scraped replica exports 1 of the shards, so their tables raise no alert.
              runbook_url: docs/runbook.md#bergwatchshardsmissing

  - name: a replica that holds no shard at all
    interval: 1m
    input_series:
      - {series: 'bergwatch_shards{job="b"}', values: 6x20}
    alert_rule_test:
      - eval_time: 10m
        alertname: BergwatchShardsMissing
        exp_alerts:
          - exp_labels: {job: b, severity: critical}
            exp_annotations:
              summary: Some tables are missing from Prometheus.
              description: No scraped replica exports 6 of the shards, so their tables raise no alert.
              runbook_url: docs/runbook.md#bergwatchshardsmissing

  - name: late polls fire through a hand-over, but not for a catalog that is down or a topology that is behind
    interval: 1m
    input_series:
      - {series: 'bergwatch_catalog_overdue_tables{job="b", instance="0", catalog="lake"}', values: 40x4 stale}
      - {series: 'bergwatch_catalog_overdue_tables{job="b", instance="1", catalog="lake"}', values: _x6 40x10}
      - {series: 'bergwatch_catalog_overdue_tables{job="b", instance="1", catalog="down"}', values: 7x20}
      - {series: 'bergwatch_catalog_up{job="b", instance="1", catalog="down"}', values: 0x20}
      - {series: 'bergwatch_catalog_overdue_tables{job="behind", catalog="lake"}', values: 7x20}
      - {series: 'bergwatch_topology_lag_seconds{job="behind"}', values: 300x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: BergwatchPollsOverdue}
      - eval_time: 10m
        alertname: BergwatchPollsOverdue
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, severity: critical}
            exp_annotations:
              summary: Tables are not being polled on time.
              description: Polls of up to 40 tables of lake are late.
              runbook_url: docs/runbook.md#bergwatchpollsoverdue

  - name: a topology that stays behind is one alert for all replicas
    interval: 1m
    input_series:
      - {series: 'bergwatch_topology_lag_seconds{job="b", instance="0"}', values: 90 0 120x10}
      - {series: 'bergwatch_topology_lag_seconds{job="b", instance="1"}', values: 0 0 100x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: BergwatchTopologyBehind}
      - eval_time: 7m
        alertname: BergwatchTopologyBehind
        exp_alerts:
          - exp_labels: {job: b, severity: critical}
            exp_annotations:
              summary: What the pollers see is not being processed.
              description: Verdicts and incidents are 2m 0s behind.
              runbook_url: docs/runbook.md#bergwatchtopologybehind

  - name: a stuck delivery stays an alert while its receiver moves
    interval: 1m
    input_series:
      - {series: 'bergwatch_receiver_oldest_pending_seconds{job="b", instance="0", receiver="chat"}', values: 0+60x20 stale}
    alert_rule_test:
      - {eval_time: 15m, alertname: BergwatchDeliveriesStuck}
      - eval_time: 21m
        alertname: BergwatchDeliveriesStuck
        exp_alerts:
          - exp_labels: {job: b, receiver: chat, severity: critical}
            exp_annotations:
              summary: Incidents are not reaching a receiver.
              description: A message for chat has waited for 20m 0s.
              runbook_url: docs/runbook.md#bergwatchdeliveriesstuck

  - name: a refusal is an alert for a quarter of an hour
    interval: 1m
    input_series:
      - {series: 'bergwatch_receiver_refused_total{job="b", receiver="chat"}', values: 0 0 1x30}
    alert_rule_test:
      - {eval_time: 1m, alertname: BergwatchDeliveriesRefused}
      - {eval_time: 20m, alertname: BergwatchDeliveriesRefused}
      - eval_time: 2m
        alertname: BergwatchDeliveriesRefused
        exp_alerts:
          - exp_labels: {job: b, receiver: chat, severity: warning}
            exp_annotations:
              summary: A receiver turned messages down.
              description: chat refused messages, which will not be sent again.
              runbook_url: docs/runbook.md#bergwatchdeliveriesrefused

  - name: a listing that stays incomplete, unless its catalog is down
    interval: 1m
    input_series:
      - {series: 'bergwatch_catalog_listing_incomplete{job="b", catalog="lake"}', values: 1x40}
      - {series: 'bergwatch_catalog_listing_incomplete{job="b", catalog="down"}', values: 1x40}
      - {series: 'bergwatch_catalog_up{job="b", catalog="down"}', values: 0x40}
    alert_rule_test:
      - {eval_time: 29m, alertname: BergwatchListingIncomplete}
      - eval_time: 30m
        alertname: BergwatchListingIncomplete
        exp_alerts:
          - exp_labels: {job: b, catalog: lake, severity: warning}
            exp_annotations:
              summary: Part of a catalog cannot be listed.
              description: New tables of lake may go unnoticed.
              runbook_url: docs/runbook.md#bergwatchlistingincomplete

  - name: malformed events count, and repeats do not
    interval: 1m
    input_series:
      - {series: 'bergwatch_events_total{job="b", outcome="ignored"}', values: 0+5x10}
      - {series: 'bergwatch_events_total{job="b", outcome="malformed"}', values: 0 0 0 1}
    alert_rule_test:
      - {eval_time: 2m, alertname: BergwatchEventsDiscarded}
      - eval_time: 3m
        alertname: BergwatchEventsDiscarded
        exp_alerts:
          - exp_labels: {job: b, severity: warning}
            exp_annotations:
              summary: The topology skipped records.
              description: Records on the events topic could not be read or applied.
              runbook_url: docs/runbook.md#bergwatcheventsdiscarded

  - name: one replica that refuses the configuration is enough
    interval: 1m
    input_series:
      - {series: 'bergwatch_configuration_valid{job="b", instance="0"}', values: 1x10}
      - {series: 'bergwatch_configuration_valid{job="b", instance="1"}', values: 0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: BergwatchConfigurationRefused}
      - eval_time: 5m
        alertname: BergwatchConfigurationRefused
        exp_alerts:
          - exp_labels: {job: b, severity: warning}
            exp_annotations:
              summary: The configuration file was refused.
              description: The last good configuration stays in force, but a replica that restarts will not come up.
              runbook_url: docs/runbook.md#bergwatchconfigurationrefused

  - name: evidence that cannot be written fires after an hour
    interval: 1m
    input_series:
      - {series: 'bergwatch_evidence_behind{job="b", instance="0"}', values: 0x70}
      - {series: 'bergwatch_evidence_behind{job="b", instance="1"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 59m, alertname: BergwatchEvidenceBehind}
      - eval_time: 60m
        alertname: BergwatchEvidenceBehind
        exp_alerts:
          - exp_labels: {job: b, severity: warning}
            exp_annotations:
              summary: The evidence tables are not being written.
              description: Monitoring goes on, and the rows wait on Kafka until its retention passes.
              runbook_url: docs/runbook.md#bergwatchevidencebehind
