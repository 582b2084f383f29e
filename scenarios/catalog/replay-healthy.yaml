about: "For replay: every recorded call, in its order and pacing, with no fault."
watch: 0s
phases:
  - name: as recorded
    traffic: {recorded: true}
checks: [meets-deadline]
