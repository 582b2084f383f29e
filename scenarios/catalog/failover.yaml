about: Whichever backend is reached first fails, denies the call or loses a write; then all of them fail.
isolate: true
phases:
  - each: [503, 401, 403, {drop: reset, commit: true}, {status: 504, commit: true}, {drop: hang, commit: true}]
    backend: first-reached
    script: "{{each}}"
    repeat: true
    traffic: {}
  - each: [503, timeout]
    name: "{{each}} from every backend"
    script: "{{each}}"
    repeat: true
    traffic: {}
checks: [safe-fallback]
