about: Far more calls are open at once than the promised concurrency.
needs: concurrency
watch: 0s
phases:
  - name: crowd
    script: {delay: 250ms}
    traffic: {concurrency: "{{overload.concurrency}}", exceed_limits: true}
  - name: after the crowd
    traffic: {for: "{{overload.over}}", pause: "{{overload.poll}}", until: succeeded, exceed_limits: true}
checks: [sheds-load]
