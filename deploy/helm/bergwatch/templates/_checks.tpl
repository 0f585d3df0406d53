{{/* Values that are each valid by values.schema.json but do not work together. */}}
{{- define "bergwatch.checks" -}}
{{- $kafka := .Values.kafka }}
{{- $replicas := int .Values.replicaCount }}
{{- if and (gt $replicas 1) (not $kafka.bootstrap) }}
{{- fail "replicaCount: replicas cannot share the embedded broker. Set kafka.bootstrap, or keep 1 replica." }}
{{- end }}
{{- if gt $replicas (int $kafka.partitions) }}
{{- fail "replicaCount: replicas beyond kafka.partitions would have no work. Use fewer, or raise kafka.partitions before the topics exist." }}
{{- end }}
{{- if and (not $kafka.bootstrap) (or $kafka.tls.enabled $kafka.sasl.mechanism $kafka.properties) }}
{{- fail "kafka.bootstrap: it is empty, so kafka.tls, kafka.sasl and kafka.properties would be ignored. Set it, or remove those." }}
{{- end }}
{{- if and (not $kafka.tls.enabled) (or $kafka.tls.caSecret.name $kafka.tls.clientSecret.name) }}
{{- fail "kafka.tls.enabled: it is false although a certificate is named. Set it to true." }}
{{- end }}
{{- if ne (empty $kafka.sasl.mechanism) (empty $kafka.sasl.jaasSecret.name) }}
{{- fail "kafka.sasl.mechanism and kafka.sasl.jaasSecret.name: set both, or neither." }}
{{- end }}
{{- range $key, $_ := $kafka.properties }}
{{- if regexMatch "password$|jaas\\.config$|keystore\\.key$|secret$" $key }}
{{- fail (printf "kafka.properties: %s is a credential. Keep it in a Secret, and name that under secrets.env as KAFKA_%s." $key ($key | upper | replace "." "_")) }}
{{- end }}
{{- end }}
{{- if and .Values.api.protectReads (not .Values.api.tokenSecret.name) }}
{{- fail "api.protectReads: there is no token to ask for. Set api.tokenSecret.name." }}
{{- end }}
{{- if and .Values.api.tokenSecret.name (hasKey .Values.config "api") }}
{{- fail "config.api: api.tokenSecret sets it too. Remove config.api." }}
{{- end }}
{{- if and .Values.existingConfigMap (or .Values.config .Values.includes .Values.files) }}
{{- fail "config: existingConfigMap replaces it, and includes and files too. Remove one or the others." }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "ingress.host: it is empty. Set it to the name under which people reach bergwatch." }}
{{- end }}
{{- include "bergwatch.checkReferences" . }}
{{- include "bergwatch.checkRules" . }}
{{- end }}

{{/* A reference that leads nowhere would otherwise show only as a pod that cannot start. */}}
{{- define "bergwatch.checkReferences" -}}
{{- $config := toJson (list .Values.config .Values.includes) | replace "$${" "" }}
{{- $variables := include "bergwatch.env" . | fromYamlArray }}
{{- range regexFindAll "\\$\\{env:\\w+" $config -1 }}
{{- $name := trimPrefix "${env:" . }}
{{- $known := not (empty $.Values.extraEnvFrom) }}
{{- range $variables }}{{ $known = or $known (eq .name $name) }}{{ end }}
{{- if not $known }}
{{- fail (printf "secrets.env.%s: config refers to this variable, but nothing sets it. Name its Secret and key." $name) }}
{{- end }}
{{- end }}
{{- range regexFindAll "\\$\\{file:/secrets/[a-z0-9][^/}]*" $config -1 }}
{{- if not (or (has (base .) $.Values.secrets.files) $.Values.extraVolumeMounts) }}
{{- fail (printf "secrets.files: config refers to the Secret %s, which is not mounted. Add it to this list." (base .)) }}
{{- end }}
{{- end }}
{{- end }}
