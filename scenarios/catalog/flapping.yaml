about: The backend goes down and comes up again, over and over.
watch: 0s
phases:
  - name: flapping
    script: [{status: 503, times: 2}, {times: 2}, {drop: reset, commit: true}, {}, {status: 502}, {times: 3}]
    repeat: true
    per: route
    traffic: {intents: 12, pause: 50ms}
  - name: fault removed
    traffic: {for: "{{recovery_time}}", pause: 50ms, poll: "{{poll}}", until: succeeded, in_a_row: "{{recovery_calls}}"}
  - name: recovered
    traffic: "{{settle}}"
checks: [comes-back, bounded-attempts, truthful-outcome]
