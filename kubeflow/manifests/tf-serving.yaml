# TF Serving on the run folder that the pipeline pushes to. It follows each push and rollback by itself.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: misheard-serving
  labels: &labels
    app.kubernetes.io/name: misheard-serving
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # The server exits without its configuration, which the first push writes.
        - name: wait-for-first-push
          image: &image tensorflow/serving:2.20.0
          command:
            - sh
            - -c
            - cd /misheard; until [ -f run/serving/models.config ] && [ -f run/serving/batching.config ]; do sleep 5; done
          volumeMounts: &mounts
            - {name: misheard, mountPath: /misheard, readOnly: true}
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      containers:
        - name: tf-serving
          image: *image
          command: [tensorflow_model_server]
          args:
            - --port=8500
            - --rest_api_port=8501
            - --model_config_file=/misheard/run/serving/models.config
            # By default, a damaged version holds up the start for longer than the probe waits.
            - --load_retry_interval_micros=10000000
            - --enable_batching=true
            - --batching_parameters_file=/misheard/run/serving/batching.config
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: http, containerPort: 8501}
          # The status page answers 200 even for a version that failed to load. Metadata needs one that is ready.
          startupProbe:
            httpGet: &metadata {path: /v1/models/misheard/metadata, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: *metadata
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 10
          lifecycle:
            # Time for the Service to stop sending requests here.
            preStop:
              exec: {command: [sleep, "10"]}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 6Gi}
          volumeMounts: *mounts
          securityContext: *unprivileged
      volumes:
        - name: misheard
          persistentVolumeClaim: {claimName: misheard, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: misheard-serving
spec:
  selector:
    app.kubernetes.io/name: misheard-serving
  ports:
    - {name: grpc, port: 8500, targetPort: grpc, appProtocol: grpc}
    - {name: http, port: 8501, targetPort: http}
