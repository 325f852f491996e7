# The corpus, the run folder and the encoder's download. Its storage class must give ReadWriteMany and file locks.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: misheard
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
