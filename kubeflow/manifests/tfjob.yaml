# Training on several machines, for Kubeflow's training operator (v1), which sets TF_CONFIG.
# The chief runs the whole pipeline. The workers wait for its Trainer, and join that.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: misheard
spec:
  runPolicy:
    backoffLimit: 10
    # Workers are still waiting at the end when the chief reuses an earlier training.
    cleanPodPolicy: Running
  tfReplicaSpecs:
    Chief:
      replicas: 1
      restartPolicy: OnFailure
      template:
        metadata: &metadata
          annotations: {sidecar.istio.io/inject: "false"}
        spec:
          <<: &pod
            automountServiceAccountToken: false
            securityContext:
              runAsNonRoot: true
              seccompProfile: {type: RuntimeDefault}
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            volumes:
              - name: misheard
                persistentVolumeClaim: {claimName: misheard}
          containers:
            - <<: &container
                name: tensorflow
                image: registry.example.com/misheard:cuda
                env:
                  - {name: HF_HOME, value: /misheard/huggingface}
                resources:
                  requests: {memory: 8Gi}
                  limits: {nvidia.com/gpu: 1}
                volumeMounts:
                  - {name: misheard, mountPath: /misheard}
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities: {drop: [ALL]}
              # A refusal by the gate, status 3, is an answer and not something to retry.
              # The output goes to the volume too, since a job that gives up deletes its pods and their logs.
              command: [bash, -o, pipefail, -c, 'misheard train "$@" 2>&1 | tee /misheard/chief.log || test $? = 3', bash]
              args: [/misheard/corpus, --out, /misheard/run]
    Worker:
      replicas: 1
      restartPolicy: OnFailure
      template:
        metadata: *metadata
        spec:
          <<: *pod
          containers:
            - <<: *container
              command: [misheard, kubeflow, worker, /misheard/run]
