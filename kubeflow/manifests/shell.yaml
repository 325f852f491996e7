# A pod on the volume, for `kubectl cp` and `kubectl exec`. It also hands a new volume to the image's user.
apiVersion: v1
kind: Pod
metadata:
  name: misheard-shell
spec:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    fsGroup: 65532
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: shell
      image: registry.example.com/misheard:cpu
      command: [sleep, infinity]
      volumeMounts:
        - {name: misheard, mountPath: /misheard}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
  volumes:
    - name: misheard
      persistentVolumeClaim: {claimName: misheard}
