{{- range $name, $group := .Values.groups }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  labels: {{- include "meshkeep.labels" $ | nindent 4 }}
spec:
  serviceName: {{ $.Release.Name }}-peers
  replicas: {{ $group.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "meshkeep.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name }}
  template:
    metadata:
      labels:
        {{- include "meshkeep.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $name }}
        meshkeep.dev/serves-api: {{ or (not $group.roles) (contains "orchestrator" (default "" $group.roles)) | quote }}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/config.yaml") $ | sha256sum }}
        {{- with $.Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext: {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels:
              {{- include "meshkeep.labels" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $name }}
      containers:
        - name: meshkeep
          image: {{ $.Values.image.repository }}:{{ default $.Chart.AppVersion $.Values.image.tag }}
          args: [start, --config=/etc/meshkeep/config/meshkeep.properties]
          envFrom:
            - secretRef: {name: {{ $.Values.secretName }}}
          env:
            # Named again so that a pod does not start without it: the instances must share one token.
            - name: MESHKEEP_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ $.Values.secretName }}, key: MESHKEEP_TOKEN}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: MESHKEEP_ADVERTISED_URL
              value: {{ include "meshkeep.scheme" $ }}://$(POD_NAME).{{ $.Release.Name }}-peers.{{ $.Release.Namespace }}.svc:7080
            - name: MESHKEEP_ROLES
              value: {{ default "" $group.roles | quote }}
          ports:
            - {name: http, containerPort: 7080}
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ include "meshkeep.scheme" $ | upper }}}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ include "meshkeep.scheme" $ | upper }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ include "meshkeep.scheme" $ | upper }}}
            periodSeconds: 3
          resources: {{ default $.Values.resources $group.resources | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/meshkeep}
            - {name: tmp, mountPath: /tmp}
            - {name: config, mountPath: /etc/meshkeep/config, readOnly: true}
            {{- if $.Values.filesSecretName }}
            - {name: files, mountPath: /etc/meshkeep/files, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        - name: config
          configMap: {name: {{ $.Release.Name }}}
        {{- with $.Values.filesSecretName }}
        - name: files
          secret: {secretName: {{ . }}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.storage.className }}
        storageClassName: {{ . }}
        {{- end }}
        resources:
          requests: {storage: {{ $.Values.storage.size }}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  labels: {{- include "meshkeep.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "meshkeep.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name }}
{{- end }}
