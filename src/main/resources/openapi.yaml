# The routes of the API. OpenApi.java adds components.schemas from the records that it sends.
openapi: 3.1.0
info:
  title: bergwatch
  version: "1"
  description: >-
    Freshness, UniForm lag and schema drift of Apache Iceberg tables. Times are RFC 3339 in UTC.
    Later releases may add fields and enumerated values. Writes need the token, or with none
    configured must come from loopback; reads need it only under api.protect-reads.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: ../..
    description: The service that this document came from
security: [{}, {token: []}]

paths:
  /api/v1/tables:
    get:
      operationId: listTables
      summary: List tables
      parameters:
        - &q
          name: q
          in: query
          description: Words that the name must all contain, in any letter case; or, with a *, a pattern.
          schema: {type: string, maxLength: 500}
        - &catalog {name: catalog, in: query, schema: {type: string}}
        - &namespace
          name: namespace
          in: query
          description: With its catalog in front or without. It takes in the namespaces within it.
          schema: {type: string}
        - &team {name: team, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/Condition"}}
        - {name: order, in: query, schema: {type: string, enum: [name, worst], default: name}}
        - &limit
          name: limit
          in: query
          description: More than 1000 counts as 1000.
          schema: {type: integer, minimum: 1, default: 100}
        - &after
          name: after
          in: query
          description: The `next` of the page before.
          schema: {type: string}
      responses:
        "200":
          description: A page of tables. `states` counts those that match every filter but `state`.
          content: {application/json: {schema: {$ref: "#/components/schemas/TableList"}}}
        default: &refusal {$ref: "#/components/responses/Refusal"}

  /api/v1/tables/{table}:
    get:
      operationId: getTable
      summary: Get a table with its history, schema, incidents and rule
      parameters:
        - &table
          name: table
          in: path
          required: true
          description: catalog.namespace.table, percent-encoded.
          schema: {type: string}
      responses:
        "200":
          description: The table.
          content: {application/json: {schema: {$ref: "#/components/schemas/TableProfile"}}}
        default: *refusal

  /api/v1/tables/{table}/refresh:
    post:
      operationId: refreshTable
      summary: Poll a table now
      parameters: [*table]
      responses:
        "202":
          description: The replica that has the table will poll it, within its catalog's rate limit.
          content: {application/json: {schema: {$ref: "#/components/schemas/TableResource.Refresh"}}}
        default: *refusal

  /api/v1/incidents:
    get:
      operationId: listIncidents
      summary: List incidents, the open before the resolved, then the more severe, then the newer
      parameters:
        - *q
        - *catalog
        - *namespace
        - *team
        - {name: status, in: query, schema: {type: string, enum: [open, resolved, all], default: open}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/IncidentKind"}}
        - {name: severity, in: query, schema: {$ref: "#/components/schemas/Severity"}}
        - {name: table, in: query, schema: {type: string}}
        - {name: id, in: query, schema: {type: string}}
        - {name: since, in: query, description: "Open at or after this date or time. Older incidents come from the evidence.", schema: {type: string}}
        - {name: until, in: query, description: "Opened before this time, or by the end of this date.", schema: {type: string}}
        - {name: causedBy, in: query, description: "The name of a root table, or none.", schema: {type: string}}
        - *limit
        - *after
      responses:
        "200":
          description: A page of incidents.
          content: {application/json: {schema: {$ref: "#/components/schemas/IncidentList"}}}
        default: *refusal

  /api/v1/incidents/{id}:
    get:
      operationId: getIncident
      summary: Get an open or recently resolved incident
      parameters:
        - &id {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The incident.
          content: &incident {application/json: {schema: {$ref: "#/components/schemas/IncidentReport"}}}
        default: *refusal

  /api/v1/incidents/{id}/acknowledge:
    post:
      operationId: acknowledgeIncident
      summary: Say that someone is working on an incident
      parameters: [*id]
      requestBody: &decision
        description: With a `sequence`, the answer is 409 if the incident has moved on from it.
        content: {application/json: {schema: {$ref: "#/components/schemas/Requests.Decision"}}}
      responses: &acted
        "200": {description: The incident afterwards., content: *incident}
        "202":
          description: The action is stored on Kafka and not yet applied. This is the incident before it.
          content: *incident
        default: *refusal

  /api/v1/incidents/{id}/accept:
    post:
      operationId: acceptIncident
      summary: Take the current schema as the baseline, or a drop or a volume as intended, and so resolve the incident
      parameters: [*id]
      requestBody: *decision
      responses: *acted

  /api/v1/incidents/{id}/snooze:
    post:
      operationId: snoozeIncident
      summary: Keep an incident quiet for a time
      parameters: [*id]
      requestBody:
        required: true
        description: Either `duration`, such as 4h, or the time `until`; at most 90 days.
        content: {application/json: {schema: {$ref: "#/components/schemas/Requests.SnoozeIncident"}}}
      responses: *acted
    delete:
      operationId: endIncidentSnooze
      summary: End the snooze of an incident
      parameters: [*id]
      responses: *acted

  /api/v1/snoozes:
    get:
      operationId: listSnoozes
      summary: List the patterns that are snoozed
      responses:
        "200":
          description: The snoozes that are running.
          content: {application/json: {schema: {$ref: "#/components/schemas/SnoozeList"}}}
        default: *refusal
    post:
      operationId: snoozePattern
      summary: Snooze every table that matches a pattern, with its open incidents
      requestBody:
        required: true
        description: Either `duration` or `until`. It replaces an earlier snooze of the same pattern.
        content: {application/json: {schema: {$ref: "#/components/schemas/Requests.SnoozePattern"}}}
      responses: &snoozed
        "200":
          description: The snooze afterwards.
          content: &snooze {application/json: {schema: {$ref: "#/components/schemas/Snooze"}}}
        "202": {description: It is stored on Kafka and not yet applied., content: *snooze}
        default: *refusal

  /api/v1/snoozes/{pattern}:
    delete:
      operationId: endPatternSnooze
      summary: End the snooze of a pattern, and of the incidents that it snoozed
      parameters:
        - {name: pattern, in: path, required: true, schema: {type: string}}
      responses: *snoozed

  /api/v1/unaccepted:
    get:
      operationId: listUnaccepted
      summary: List the schema changes, drops, renames and volumes that can be accepted, with or without an incident
      parameters:
        - {name: pattern, in: query, schema: {type: string, default: "**"}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/IncidentKind"}}
      responses:
        "200":
          description: What accepting that pattern would accept.
          content: &unaccepted {application/json: {schema: {$ref: "#/components/schemas/UnacceptedList"}}}
        default: *refusal

  /api/v1/unaccepted/accept:
    post:
      operationId: acceptPattern
      summary: Accept the changes of a table, or of every table that matches a pattern
      requestBody:
        required: true
        description: With the `digest` of a list, the answer is 409 if the changes are no longer those.
        content: {application/json: {schema: {$ref: "#/components/schemas/Requests.AcceptPattern"}}}
      responses:
        "200": {description: The changes that were accepted., content: *unaccepted}
        "202":
          description: Not all have taken effect yet. A table that changes again meanwhile stays unaccepted.
          content: *unaccepted
        default: *refusal

  /api/v1/expected-changes:
    get:
      operationId: listExpectedChanges
      summary: List the announced changes
      responses:
        "200":
          description: The announcements that are running.
          content: {application/json: {schema: {$ref: "#/components/schemas/ExpectedChangeList"}}}
        default: *refusal
    post:
      operationId: expectChange
      summary: Announce a schema change, a drop or a rename, so that it opens no incident
      requestBody:
        required: true
        description: Either `duration` or `until`. It replaces an earlier announcement for the same pattern.
        content: {application/json: {schema: {$ref: "#/components/schemas/Requests.ExpectChange"}}}
      responses: &expected
        "200":
          description: The announcement afterwards.
          content: &change {application/json: {schema: {$ref: "#/components/schemas/ExpectedChange"}}}
        "202": {description: It is stored on Kafka and not yet applied., content: *change}
        default: *refusal

  /api/v1/expected-changes/{pattern}:
    delete:
      operationId: withdrawExpectedChange
      summary: End an announcement now
      parameters:
        - {name: pattern, in: path, required: true, schema: {type: string}}
      responses: *expected

  /api/v1/schemas/{topic}:
    get:
      operationId: getTopicSchema
      summary: Get the JSON Schema of the values on a public topic
      parameters:
        - {name: topic, in: path, required: true, schema: {type: string, enum: [changes, incidents]}}
      responses:
        "200":
          description: A JSON Schema of draft 2020-12.
          content: {application/json: {schema: {type: object}}}
        default: *refusal

  /api/v1/monitor:
    get:
      operationId: getMonitor
      summary: Get the state of bergwatch itself
      responses:
        "200":
          description: While `blindSpots` is not empty, trouble could go unseen.
          content: {application/json: {schema: {$ref: "#/components/schemas/MonitorReport"}}}
        default: *refusal

  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: Get this document
      responses:
        "200":
          description: This document.
          content: {application/json: {schema: {type: object}}}
        default: *refusal

  /api/v1/lineage:
    get:
      operationId: getLineage
      summary: Count the edges between tables, and list what matches no table
      responses:
        "200":
          description: The counts.
          content: {application/json: {schema: {$ref: "#/components/schemas/Lineage.Summary"}}}
        default: *refusal
    post:
      operationId: reportLineage
      summary: Take one OpenLineage event, plain or with Content-Encoding gzip
      requestBody:
        required: true
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: The event is stored on Kafka.
          content: {application/json: {schema: {$ref: "#/components/schemas/Lineage.Receipt"}}}
        default: *refusal
  /api/v1/reports/freshness:
    get:
      operationId: getFreshnessReport
      summary: Report freshness against the rules over a span, from the evidence
      parameters:
        - {name: from, in: query, description: "The first date, or a time. By default 30 days before the end.", schema: {type: string}}
        - {name: to, in: query, description: "The last date, or a time. By default today.", schema: {type: string}}
        - {name: month, in: query, description: "Such as 2026-03, or last; in place of from and to.", schema: {type: string}}
        - {name: by, in: query, schema: {type: string, enum: [team, table]}}
        - {name: team, in: query, schema: {type: string}}
        - {name: zone, in: query, description: "Where days begin. By default UTC.", schema: {type: string}}
        - {name: trend, in: query, schema: {type: string, enum: [day, month]}}
        - {name: format, in: query, schema: {type: string, enum: [json, csv]}}
      responses:
        "200":
          description: The report; in CSV, its rows.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Report"}}
            text/csv: {schema: {type: string}}
        default: *refusal
  /api/v1/tables/{table}/wait:
    get:
      operationId: waitForTable
      summary: Answer once the table has data since a time, a partition or an event time, or else at the timeout
      parameters:
        - {name: table, in: path, required: true, schema: {type: string}}
        - {name: dataSince, in: query, description: "A time, a date, or a duration ago.", schema: {type: string}}
        - {name: partition, in: query, description: "FIELD=VALUE, once for each field.", schema: {type: array, items: {type: string}}}
        - {name: eventTimeReaches, in: query, schema: {type: string}}
        - {name: timeout, in: query, description: "From 1s to 5m. By default 25s.", schema: {type: string}}
      responses:
        "200":
          description: Whether it is ready, and what is missing.
          content: {application/json: {schema: {$ref: "#/components/schemas/Wait"}}}
        default: *refusal

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Refusal:
      description: A stable code, and a message with the cause and the remedy.
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal.ErrorReply"}}}
