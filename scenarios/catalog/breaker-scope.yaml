about: One tool's outage must not shut out the others.
needs: breaker.scope
watch: 0s
phases:
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: other tools
    script: "{{breaker.failure}}"
    repeat: true
    traffic: {tool: others, intents: 4}
  - name: still open
    script: "{{breaker.failure}}"
    repeat: true
    traffic: {intents: "{{breaker.enough_calls}}", until: rejected}
checks: [breaker-isolates]
