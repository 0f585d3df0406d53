{{/* A list of bergwatch.yaml, whose brackets may be left out, as a JSON array. */}}
{{- define "bergwatch.list" -}}
{{- if kindIs "slice" . }}{{ toJson . }}
{{- else if . }}{{ regexSplit "\\s*,\\s*" (toString . | trim) -1 | compact | toJson }}
{{- else }}[]{{ end }}
{{- end }}

{{/* The mistakes in rules that values.schema.json cannot see, and that would keep a new pod from starting. */}}
{{- define "bergwatch.checkRules" -}}
{{- $files := dict "config" .Values.config }}
{{- range $name, $content := .Values.includes }}
{{- $parsed := kindIs "string" $content | ternary (toString $content | fromYaml) $content }}
{{- with $parsed.Error }}{{ fail (printf "includes.%s: this is not valid YAML: %s" $name .) }}{{ end }}
{{- $_ := set $files (print "includes." $name) $parsed }}
{{- end }}
{{- $receivers := list }}
{{- range $place, $file := $files }}
{{- range keys ($file.receivers | default dict) }}
{{- if has . $receivers }}{{ fail (printf "%s.receivers.%s: another file has a receiver of this name. Rename one." $place .) }}{{ end }}
{{- $receivers = append $receivers . }}
{{- end }}
{{- end }}
{{- range .Values.extraArgs }}{{ if hasPrefix "--webhook" . }}{{ $receivers = append $receivers "webhook" }}{{ end }}{{ end }}
{{- range $place, $file := $files }}
{{- $entries := dict }}
{{- range $index, $rule := $file.rules }}{{ $_ := set $entries (printf "rules[%d]" $index) $rule }}{{ end }}
{{- range $name, $team := $file.teams }}{{ $_ := set $entries (print "teams." $name) $team }}{{ end }}
{{- range $name, $catalog := $file.catalogs }}{{ $_ := set $entries (print "catalogs." $name) $catalog }}{{ end }}
{{- range $key, $entry := $entries }}
{{- $at := printf "%s.%s" $place $key }}
{{- $entry = $entry | default dict }}
{{- /* Files that config.include names are not the chart's, and may hold more receivers. */}}
{{- range empty $.Values.config.include | ternary (include "bergwatch.list" $entry.notify | fromJsonArray) list }}
{{- if not (has (toString .) $receivers) }}
{{- fail (printf "%s.notify: no receiver is named %s. There are: %s." $at (toString .) ($receivers | sortAlpha | join ", " | default "none")) }}
{{- end }}
{{- end }}
{{- if kindIs "map" $entry.freshness }}
{{- with $entry.freshness.due }}{{ include "bergwatch.checkCron" (list (print $at ".freshness.due") .) }}{{ end }}
{{- end }}
{{- range kindIs "map" $entry.maintenance | ternary (list $entry.maintenance) ($entry.maintenance | default list) }}
{{- with .cron }}{{ include "bergwatch.checkCron" (list (print $at ".maintenance.cron") .) }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes the place of a cron expression, and its text. */}}
{{- define "bergwatch.checkCron" -}}
{{- $text := last . | toString | trim | upper }}
{{- if not (or (contains "${" $text) (regexMatch "^@(HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY)$" $text)) }}
{{- $day := "0?[1-9]|[12]\\d|3[01]" }}
{{- $weekday := "0?[0-7]|SUN|MON|TUE|WED|THU|FRI|SAT" }}
{{- $values := list "[0-5]?\\d" "[01]?\\d|2[0-3]" $day "0?[1-9]|1[0-2]|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC" $weekday }}
{{- $others := list "" "" (printf "|L(W|-\\d+)?|(%s)W" $day) "" (printf "|(%s)?L|(%s)#[1-5]" $weekday $weekday) }}
{{- $fields := regexSplit "[\\s\\x{a0}]+" $text -1 }}
{{- $valid := eq (len $fields) 5 }}
{{- range $index, $field := $valid | ternary $fields list }}
{{- $value := index $values $index }}
{{- $item := printf "(([*?]|(%s)(-(%s))?)(/0*[1-9]\\d?)?%s)" $value $value (index $others $index) }}
{{- $valid = and $valid (regexMatch (printf "^%s(,%s)*$" $item $item) $field) }}
{{- end }}
{{- if not $valid }}
{{- fail (printf "%s: '%s' is not a cron expression. Write minute, hour, day of month, month and day of week, as in \"0 7 * * MON-FRI\"." (first .) (last .)) }}
{{- end }}
{{- end }}
{{- end }}
