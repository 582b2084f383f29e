about: Each kind of lasting failure must open the breaker, at its threshold.
needs: breaker.threshold
watch: 0s
phases:
  - each: "{{breaker.trips_on}}"
    restart: true
    script: "{{each}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: slow calls
    when: breaker.slow_call
    restart: true
    script: {delay: "{{breaker.slow}}", times: forever}
    traffic: "{{breaker.slow_trip}}"
checks: [breaker-opens]
