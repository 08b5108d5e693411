rule_files: [../../monitoring/alerts.yml]
evaluation_interval: 15s

tests:
  - name: "PotkeeperAgentDown: not for a takeover, nor for a key with no table"
    interval: 15s
    input_series:
      - series: potkeeper_agent_running{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 1 0 0 1 0x3 1x3
      - series: potkeeper_agent_running{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 1 0 0 1 0x3 1x3
      - series: potkeeper_agent_running{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 0x11
      - series: potkeeper_agent_running{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 0x11
      - series: potkeeper_agent_tables{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 2x11
      - series: potkeeper_agent_tables{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 2x11
      - series: potkeeper_agent_tables{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 0x11
      - series: potkeeper_agent_tables{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 0x11
    alert_rule_test:
      - { eval_time: 30s, alertname: PotkeeperAgentDown, exp_alerts: [] }
      - { eval_time: 75s, alertname: PotkeeperAgentDown, exp_alerts: [] }
      - eval_time: 90s
        alertname: PotkeeperAgentDown
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, role: dealer, address: "0xd1" }
            exp_annotations:
              summary: "The dealer 0xd1 has open tables, and no process leads it."
              runbook: docs/runbook.md#potkeeperagentdown
      - { eval_time: 2m, alertname: PotkeeperAgentDown, exp_alerts: [] }

  - name: "PotkeeperAgentStalled: at once past half of the time, but not by read models that are behind"
    interval: 15s
    input_series:
      - series: potkeeper_agent_wait_ratio{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 0 0.3 0.5 0.6 0 0.9 0.9
      - series: potkeeper_agent_wait_ratio{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 0 0.3 0.5 0.6 0 0.9 0.9
      - series: potkeeper_agent_wait_ratio{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 0.1x6
      - series: potkeeper_agent_wait_ratio{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 0.1x6
      - series: potkeeper_ready{job="potkeeper", instance="a"}
        values: 1x4 0 0
      - series: potkeeper_ready{job="potkeeper", instance="b"}
        values: 1x4 0 0
    alert_rule_test:
      - { eval_time: 30s, alertname: PotkeeperAgentStalled, exp_alerts: [] }
      - eval_time: 45s
        alertname: PotkeeperAgentStalled
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, role: dealer, address: "0xd1" }
            exp_annotations:
              summary: "A table has waited for the dealer 0xd1 for over half of its time."
              runbook: docs/runbook.md#potkeeperagentstalled
      - { eval_time: 1m, alertname: PotkeeperAgentStalled, exp_alerts: [] }
      - { eval_time: 90s, alertname: PotkeeperAgentStalled, exp_alerts: [] }

  - name: "PotkeeperAgentKeyLow: not for a key that was retired and emptied"
    interval: 1m
    input_series:
      - series: potkeeper_agent_key_low{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 1x6
      - series: potkeeper_agent_key_low{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 1x6
      - series: potkeeper_agent_key_low{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 0 1x2 0x2
      - series: potkeeper_agent_key_low{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 0 1x2 0x2
      - series: potkeeper_agent_running{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 0x6
      - series: potkeeper_agent_running{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 0x6
      - series: potkeeper_agent_running{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 1x6
      - series: potkeeper_agent_running{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 1x6
    alert_rule_test:
      - { eval_time: 90s, alertname: PotkeeperAgentKeyLow, exp_alerts: [] }
      - eval_time: 2m
        alertname: PotkeeperAgentKeyLow
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper, role: house, address: "0xb2" }
            exp_annotations:
              summary: "The house 0xb2 is low on gas money."
              runbook: docs/runbook.md#potkeeperagentkeylow
      - { eval_time: 4m, alertname: PotkeeperAgentKeyLow, exp_alerts: [] }

  - name: "PotkeeperAgentKeyUsedElsewhere: for an hour, and never for a 0"
    interval: 1m
    input_series:
      - series: potkeeper_agent_key_used_elsewhere_seconds{job="potkeeper", instance="a", role="dealer", address="0xd1"}
        values: 0x4 300x65
      - series: potkeeper_agent_key_used_elsewhere_seconds{job="potkeeper", instance="b", role="dealer", address="0xd1"}
        values: 0x4 300x65
      - series: potkeeper_agent_key_used_elsewhere_seconds{job="potkeeper", instance="a", role="house", address="0xb2"}
        values: 0x70
      - series: potkeeper_agent_key_used_elsewhere_seconds{job="potkeeper", instance="b", role="house", address="0xb2"}
        values: 0x70
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperAgentKeyUsedElsewhere, exp_alerts: [] }
      - eval_time: 5m
        alertname: PotkeeperAgentKeyUsedElsewhere
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, role: dealer, address: "0xd1" }
            exp_annotations:
              summary: "The dealer 0xd1 has sent a transaction that is not in the journal."
              runbook: docs/runbook.md#potkeeperagentkeyusedelsewhere
      - { eval_time: 66m, alertname: PotkeeperAgentKeyUsedElsewhere, exp_alerts: [] }
