apiVersion: apps/v1
kind: Deployment
metadata:
  name: freecell
  labels:
    app.kubernetes.io/name: freecell
spec:
  # No replica count: the autoscaler owns it.
  selector:
    matchLabels:
      app.kubernetes.io/name: freecell
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: freecell
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # Otherwise any Service named freecell-... would add variables that look like settings.
      enableServiceLinks: false
      # The preStop pause, the drain of 10 s, and some to spare.
      terminationGracePeriodSeconds: 25
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: freecell
          image: freecell-service:1.2.0
          env:
            - name: FREECELL_HTTP_LISTEN
              value: 0.0.0.0:8080
            # Clients look the name up again when they reconnect, and so find new replicas.
            - name: FREECELL_MAX_CONNECTION_AGE
              value: 2m
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 8080
            - name: metrics
              containerPort: 9090
          # The server sizes itself by the limits: a thread for each CPU, half of the memory for searches.
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              cpu: "2"
              memory: 2Gi
          # A pod that is told to stop goes on serving until it has left DNS and the balancers' lists.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          startupProbe:
            grpc:
              port: 50051
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            grpc:
              port: 50051
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc:
              port: 50051
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
