{{- define "meshkeep.labels" -}}
app.kubernetes.io/name: meshkeep
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "meshkeep.scheme" -}}
{{ hasKey .Values.settings "tls.keystore" | ternary "https" "http" }}
{{- end }}
