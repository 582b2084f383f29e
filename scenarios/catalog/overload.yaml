about: Calls arrive far faster than the promised rate.
needs: rate
watch: 0s
phases:
  - name: overload
    traffic: {rate: "{{overload.rate}}", for: "{{overload.time}}", exceed_limits: true}
  - name: after the overload
    traffic: {for: "{{overload.over}}", pause: "{{overload.poll}}", until: succeeded, exceed_limits: true}
checks: [sheds-load]
