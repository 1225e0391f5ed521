apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "meshkeep.labels" . | nindent 4 }}
data:
  {{- /* Without it, each pod would start a broker and a world of its own. */}}
  {{- $_ := required "settings.bootstrap-servers is needed" (index .Values.settings "bootstrap-servers") }}
  meshkeep.properties: |
    {{- range $key, $value := .Values.settings }}
    {{ $key }}={{ kindIs "string" $value | ternary $value (toJson $value) }}
    {{- end }}
    {{- if .Values.world }}
    world=/etc/meshkeep/config/world.json
  world.json: {{ toJson .Values.world | quote }}
    {{- end }}
