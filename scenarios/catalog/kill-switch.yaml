about: The kill switch is thrown and thrown back, while calls go on.
needs: kill_switch
watch: 0s
phases:
  - name: disabling
    kill_switch: disable
    traffic: {for: "{{switch.noticed}}", pause: "{{switch.poll}}"}
  - name: disabled
    traffic: {intents: 3, pause: 100ms}
  - name: enabling
    kill_switch: enable
    traffic: {for: "{{switch.noticed}}", pause: "{{switch.poll}}"}
  - name: enabled
    traffic: {intents: 3, pause: 100ms}
checks: [kill-switch]
