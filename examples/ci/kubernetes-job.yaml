# Four shards write their histories to one volume, and kubernetes-verdict.yaml merges them. See docs/ci.md.
# The image is yours: your stack, faultdrill, and faultdrill.yaml in its working directory.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: faultdrill
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: faultdrill-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 0
  activeDeadlineSeconds: 3600
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: drill
          image: your-stack-with-faultdrill:latest
          # Kubernetes counts from 0, and shards from 1. The verdict is the merge's to give.
          command:
            - sh
            - -c
            - |
              faultdrill run --shard "$((JOB_COMPLETION_INDEX + 1))/4" --out /drill/histories
              case $? in 0 | 1 | 3) ;; *) exit 2 ;; esac
          resources:
            requests: {cpu: "1", memory: 2Gi}
          volumeMounts:
            - {name: drill, mountPath: /drill}
      volumes:
        - name: drill
          persistentVolumeClaim: {claimName: faultdrill}
