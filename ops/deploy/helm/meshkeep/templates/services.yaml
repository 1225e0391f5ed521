apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "meshkeep.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "meshkeep.labels" . | nindent 4 }}
    meshkeep.dev/serves-api: "true"
  ports:
    - {name: http, port: 7080, targetPort: http}
---
# Gives each pod a name, under which the others route reads to it.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-peers
  labels: {{- include "meshkeep.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "meshkeep.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 7080, targetPort: http}
