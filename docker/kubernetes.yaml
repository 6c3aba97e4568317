# Workers beside a Kafka and a Redis that you already run. Set the image and the addresses, then:
#   kubectl create secret generic pefhc --from-env-file=secrets.env
#   kubectl apply -f docker/kubernetes.yaml
# secrets.env holds PEFHC_REDIS_URL, and PEFHC_KAFKA_USERNAME and PEFHC_KAFKA_PASSWORD if needed.
apiVersion: v1
kind: ConfigMap
metadata:
  name: pefhc
data:
  PEFHC_BROKER: kafka:9092
  # The kubelet and Prometheus reach the worker at the pod's address.
  PEFHC_HTTP_HOST: 0.0.0.0
  PEFHC_HTTP_PORT: "6066"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pefhc-worker
spec:
  replicas: 3  # of use up to the number of input partitions
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: pefhc-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pefhc-worker}
    spec:
      terminationGracePeriodSeconds: 30  # a worker allows itself 20 s to commit and leave
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: registry.example/stream-pefhc:latest  # built from docker/Dockerfile
          envFrom:
            - configMapRef: {name: pefhc}
            - secretRef: {name: pefhc}
          ports:
            - {name: http, containerPort: 6066}
          # /metrics answers as long as the process does. A worker that stands still exits by
          # itself, and one that waits out an outage is not ready but should not be restarted.
          startupProbe:
            httpGet: {path: /metrics, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 24
          livenessProbe:
            httpGet: {path: /metrics, port: http}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pefhc-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: pefhc-worker}
---
apiVersion: v1
kind: Service
metadata:
  name: pefhc-worker
  labels: {app.kubernetes.io/name: pefhc-worker}
spec:
  clusterIP: None
  publishNotReadyAddresses: true  # metrics matter most while a worker is not ready
  selector: {app.kubernetes.io/name: pefhc-worker}
  ports:
    - {name: http, port: 6066, targetPort: http}
