route:
  receiver: default
  # One notification for all the tables of a catalog that have the same trouble.
  group_by: [alertname, catalog, team]
  group_wait: 5s

# A table that waits on another is silent while the alert of that root fires.
inhibit_rules:
  - source_matchers: [root_table!="", waiting=""]
    target_matchers: [waiting="true"]
    equal: [root_table]

receivers:
  # It sends nowhere: see the alerts at http://127.0.0.1:9093.
  - name: default
