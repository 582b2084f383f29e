about: Some attempts fail at random while calls overlap, as when one replica of several is down.
watch: 0s
phases:
  - name: partial outage
    script: {status: 503, delay: [0s, 60ms], chance: 0.4, times: forever}
    traffic: {intents: 24, concurrency: "{{few_at_once}}"}
  - name: fault removed
    traffic: {for: "{{recovery_time}}", pause: 50ms, poll: "{{poll}}", until: succeeded, in_a_row: "{{recovery_calls}}"}
  - name: recovered
    traffic: "{{settle}}"
checks: [truthful-outcome, bounded-attempts, faithful-retries, comes-back]
