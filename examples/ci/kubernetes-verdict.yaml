# Apply when faultdrill-shards has ended. This Job fails unless the whole run is there and passes.
apiVersion: batch/v1
kind: Job
metadata:
  name: faultdrill-verdict
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: check
          image: your-stack-with-faultdrill:latest
          command: [faultdrill, check, /drill/histories, --junit, /drill/junit.xml, --html, /drill/report.html]
          volumeMounts:
            - {name: drill, mountPath: /drill}
      volumes:
        - name: drill
          persistentVolumeClaim: {claimName: faultdrill}
