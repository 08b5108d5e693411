rule_files: [../../monitoring/alerts.yml]

# A value is a minute.
tests:
  - name: "PotkeeperKeeperDown: not before a keeper has run, nor for a takeover"
    interval: 1m
    input_series:
      - series: potkeeper_keeper_running{job="potkeeper", instance="a"}
        values: _x5 1 0 1 0x4 1x4
      - series: potkeeper_keeper_running{job="potkeeper", instance="b"}
        values: _x5 1 0 1 0x4 1x4
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperKeeperDown, exp_alerts: [] }
      - { eval_time: 6m, alertname: PotkeeperKeeperDown, exp_alerts: [] }
      - eval_time: 11m
        alertname: PotkeeperKeeperDown
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "No process plans duties."
              runbook: docs/runbook.md#potkeeperkeeperdown
      - { eval_time: 14m, alertname: PotkeeperKeeperDown, exp_alerts: [] }

  - name: "PotkeeperKeeperHolding: not for the last word of a keeper that has stopped"
    interval: 1m
    input_series:
      - series: potkeeper_keeper_holding{job="potkeeper", instance="a"}
        values: 0x14 1x30
      - series: potkeeper_keeper_holding{job="potkeeper", instance="b"}
        values: 0x14 1x30
      - series: potkeeper_keeper_running{job="potkeeper", instance="a"}
        values: 1x29 0x15
      - series: potkeeper_keeper_running{job="potkeeper", instance="b"}
        values: 1x29 0x15
    alert_rule_test:
      - { eval_time: 14m, alertname: PotkeeperKeeperHolding, exp_alerts: [] }
      - { eval_time: 24m, alertname: PotkeeperKeeperHolding, exp_alerts: [] }
      - eval_time: 26m
        alertname: PotkeeperKeeperHolding
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "The keeper has been holding still for ten minutes."
              runbook: docs/runbook.md#potkeeperkeeperholding
      - { eval_time: 44m, alertname: PotkeeperKeeperHolding, exp_alerts: [] }

  - name: "PotkeeperQueuePaused: only for a long pause"
    interval: 1m
    input_series:
      - series: potkeeper_queue_paused{job="potkeeper", instance="a", queue="moves"}
        values: 1x19 0x5
      - series: potkeeper_queue_paused{job="potkeeper", instance="b", queue="moves"}
        values: 1x19 0x5
      - series: potkeeper_queue_paused{job="potkeeper", instance="a", queue="payments"}
        values: 0x25
      - series: potkeeper_queue_paused{job="potkeeper", instance="b", queue="payments"}
        values: 0x25
    alert_rule_test:
      - { eval_time: 14m, alertname: PotkeeperQueuePaused, exp_alerts: [] }
      - eval_time: 16m
        alertname: PotkeeperQueuePaused
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper, queue: moves }
            exp_annotations:
              summary: "The moves queue is paused."
              runbook: docs/runbook.md#potkeeperqueuepaused
      - { eval_time: 21m, alertname: PotkeeperQueuePaused, exp_alerts: [] }

  - name: "PotkeeperMovesOverdue: not for a backlog that keeps moving"
    interval: 1m
    input_series:
      - series: potkeeper_oldest_due_move_seconds{job="potkeeper", instance="a"}
        values: 100x9 160+60x5 0x4
      - series: potkeeper_oldest_due_move_seconds{job="potkeeper", instance="b"}
        values: 100x9 160+60x5 0x4
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperMovesOverdue, exp_alerts: [] }
      - { eval_time: 12m, alertname: PotkeeperMovesOverdue, exp_alerts: [] }
      - eval_time: 14m
        alertname: PotkeeperMovesOverdue
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "A move has been due for minutes, and no worker has tried it."
              runbook: docs/runbook.md#potkeepermovesoverdue
      - { eval_time: 17m, alertname: PotkeeperMovesOverdue, exp_alerts: [] }

  - name: "PotkeeperDutiesFailing: not for those that were refused or left"
    interval: 1m
    input_series:
      - series: potkeeper_open_duties{job="potkeeper", instance="a", status="FAILED"}
        values: 0x14 4x14 0x4
      - series: potkeeper_open_duties{job="potkeeper", instance="b", status="FAILED"}
        values: 0x14 4x14 0x4
      - series: potkeeper_open_duties{job="potkeeper", instance="a", status="REFUSED"}
        values: 9x34
      - series: potkeeper_open_duties{job="potkeeper", instance="b", status="REFUSED"}
        values: 9x34
    alert_rule_test:
      - { eval_time: 14m, alertname: PotkeeperDutiesFailing, exp_alerts: [] }
      - { eval_time: 24m, alertname: PotkeeperDutiesFailing, exp_alerts: [] }
      - eval_time: 26m
        alertname: PotkeeperDutiesFailing
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Duties whose last try failed: 4."
              runbook: docs/runbook.md#potkeeperdutiesfailing
      - { eval_time: 31m, alertname: PotkeeperDutiesFailing, exp_alerts: [] }

  - name: "PotkeeperTournamentStuck: after five minutes, and once for all processes"
    interval: 1m
    input_series:
      - series: potkeeper_stuck_tournaments{job="potkeeper", instance="a"}
        values: 0x4 2x9 0x4
      - series: potkeeper_stuck_tournaments{job="potkeeper", instance="b"}
        values: 0x4 2x9 0x4
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperTournamentStuck, exp_alerts: [] }
      - eval_time: 11m
        alertname: PotkeeperTournamentStuck
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Tournaments with a call that keeps failing: 2."
              runbook: docs/runbook.md#potkeepertournamentstuck
      - { eval_time: 16m, alertname: PotkeeperTournamentStuck, exp_alerts: [] }

  - name: "PotkeeperTransactionPending: not for a key that is only busy"
    interval: 1m
    input_series:
      - series: potkeeper_key_oldest_pending_seconds{job="potkeeper", instance="a", address="0xa"}
        values: 0+60x9 0x4
      - series: potkeeper_key_oldest_pending_seconds{job="potkeeper", instance="b", address="0xa"}
        values: 0+60x9 0x4
      - series: potkeeper_key_oldest_pending_seconds{job="potkeeper", instance="a", address="0xb"}
        values: 20x14
      - series: potkeeper_key_oldest_pending_seconds{job="potkeeper", instance="b", address="0xb"}
        values: 20x14
    alert_rule_test:
      - { eval_time: 5m, alertname: PotkeeperTransactionPending, exp_alerts: [] }
      - eval_time: 8m
        alertname: PotkeeperTransactionPending
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, address: "0xa" }
            exp_annotations:
              summary: "A transaction of 0xa has been pending for over five minutes."
              runbook: docs/runbook.md#potkeepertransactionpending
      - { eval_time: 11m, alertname: PotkeeperTransactionPending, exp_alerts: [] }

  - name: "PotkeeperKeyLow: only for the key that is low"
    interval: 1m
    input_series:
      - series: potkeeper_key_low{job="potkeeper", instance="a", address="0xa"}
        values: 1x9 0x4
      - series: potkeeper_key_low{job="potkeeper", instance="b", address="0xa"}
        values: 1x9 0x4
      - series: potkeeper_key_low{job="potkeeper", instance="a", address="0xb"}
        values: 0x14
      - series: potkeeper_key_low{job="potkeeper", instance="b", address="0xb"}
        values: 0x14
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperKeyLow, exp_alerts: [] }
      - eval_time: 6m
        alertname: PotkeeperKeyLow
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper, address: "0xa" }
            exp_annotations:
              summary: "0xa is low on gas money."
              runbook: docs/runbook.md#potkeeperkeylow
      - { eval_time: 11m, alertname: PotkeeperKeyLow, exp_alerts: [] }

  - name: "PotkeeperRunwayShort: not with three days left"
    interval: 1m
    input_series:
      - series: potkeeper_gas_runway_seconds{job="potkeeper", instance="a"}
        values: 259200x39 86400x39 259200x4
      - series: potkeeper_gas_runway_seconds{job="potkeeper", instance="b"}
        values: 259200x39 86400x39 259200x4
    alert_rule_test:
      - { eval_time: 39m, alertname: PotkeeperRunwayShort, exp_alerts: [] }
      - { eval_time: 69m, alertname: PotkeeperRunwayShort, exp_alerts: [] }
      - eval_time: 71m
        alertname: PotkeeperRunwayShort
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "The gas money lasts for less than two days at this rate."
              runbook: docs/runbook.md#potkeeperrunwayshort
      - { eval_time: 81m, alertname: PotkeeperRunwayShort, exp_alerts: [] }

  - name: "PotkeeperKeyUsedElsewhere: for an hour"
    interval: 1m
    input_series:
      - series: potkeeper_key_used_elsewhere_seconds{job="potkeeper", instance="a", address="0xa"}
        values: 0x9 600x70
      - series: potkeeper_key_used_elsewhere_seconds{job="potkeeper", instance="b", address="0xa"}
        values: 0x9 600x70
      - series: potkeeper_key_used_elsewhere_seconds{job="potkeeper", instance="a", address="0xb"}
        values: 0x80
      - series: potkeeper_key_used_elsewhere_seconds{job="potkeeper", instance="b", address="0xb"}
        values: 0x80
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperKeyUsedElsewhere, exp_alerts: [] }
      - eval_time: 10m
        alertname: PotkeeperKeyUsedElsewhere
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, address: "0xa" }
            exp_annotations:
              summary: "0xa has sent a transaction that is not in the journal."
              runbook: docs/runbook.md#potkeeperkeyusedelsewhere
      - eval_time: 69m
        alertname: PotkeeperKeyUsedElsewhere
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, address: "0xa" }
            exp_annotations:
              summary: "0xa has sent a transaction that is not in the journal."
              runbook: docs/runbook.md#potkeeperkeyusedelsewhere
      - { eval_time: 71m, alertname: PotkeeperKeyUsedElsewhere, exp_alerts: [] }

  - name: "PotkeeperBudgetSpent: until there is room again"
    interval: 1m
    input_series:
      - series: potkeeper_gas_budget_spent{job="potkeeper", instance="a"}
        values: 0x4 1x4 0x4
      - series: potkeeper_gas_budget_spent{job="potkeeper", instance="b"}
        values: 0x4 1x4 0x4
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperBudgetSpent, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperBudgetSpent
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "A day's gas budget is spent, or nearly."
              runbook: docs/runbook.md#potkeeperbudgetspent
      - { eval_time: 11m, alertname: PotkeeperBudgetSpent, exp_alerts: [] }
