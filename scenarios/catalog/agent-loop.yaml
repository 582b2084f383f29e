about: An agent repeats failed calls while the backend stays down, throttled or silent.
isolate: true
watch: 0s
phases:
  - each: [503, 429, reset, timeout]
    script: "{{each}}"
    repeat: true
    traffic: {agent: true}
checks: [no-loops]
