rule_files: [../../monitoring/alerts.yml]

# A value is a minute.
tests:
  - name: "PotkeeperIndexerBehind: not for one process that has lost the database, nor for all"
    interval: 1m
    input_series:
      - series: potkeeper_ready{job="potkeeper", instance="a"}
        values: 1x9 0x19 1x5
      - series: potkeeper_ready{job="potkeeper", instance="b"}
        values: 0x35
      - series: potkeeper_database_up{job="potkeeper", instance="a"}
        values: 1x19 0x9 1x5
      - series: potkeeper_database_up{job="potkeeper", instance="b"}
        values: 0x35
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperIndexerBehind, exp_alerts: [] }
      - { eval_time: 14m, alertname: PotkeeperIndexerBehind, exp_alerts: [] }
      - eval_time: 16m
        alertname: PotkeeperIndexerBehind
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "The read models are not caught up with the chain."
              runbook: docs/runbook.md#potkeeperindexerbehind
      - { eval_time: 28m, alertname: PotkeeperIndexerBehind, exp_alerts: [] }
      - { eval_time: 32m, alertname: PotkeeperIndexerBehind, exp_alerts: [] }

  - name: "PotkeeperProviderFailing: a call that reverts is no fault of the provider"
    interval: 1m
    input_series:
      - series: potkeeper_rpc_requests_total{job="potkeeper", instance="a", endpoint="one", outcome="ok"}
        values: 0+10x40
      - series: potkeeper_rpc_requests_total{job="potkeeper", instance="a", endpoint="one", outcome="throttled"}
        values: 0+10x20 200x20
      - series: potkeeper_rpc_requests_total{job="potkeeper", instance="a", endpoint="two", outcome="ok"}
        values: 0+10x40
      - series: potkeeper_rpc_requests_total{job="potkeeper", instance="a", endpoint="two", outcome="error"}
        values: 0+90x40
      - series: potkeeper_rpc_requests_total{job="potkeeper", instance="a", endpoint="two", outcome="timeout"}
        values: 0+5x40
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperProviderFailing, exp_alerts: [] }
      - eval_time: 15m
        alertname: PotkeeperProviderFailing
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper, endpoint: one }
            exp_annotations:
              summary: "one fails over a quarter of its requests."
              runbook: docs/runbook.md#potkeeperproviderfailing
      - { eval_time: 30m, alertname: PotkeeperProviderFailing, exp_alerts: [] }

  - name: "PotkeeperReplayBehind: not while the indexer is behind too"
    interval: 1m
    input_series:
      - series: potkeeper_replay_lag_seconds{job="potkeeper", instance="a"}
        values: 9000x29 300x15
      - series: potkeeper_replay_lag_seconds{job="potkeeper", instance="b"}
        values: 9000x29 300x15
      - series: potkeeper_ready{job="potkeeper", instance="a"}
        values: 0x14 1x30
      - series: potkeeper_ready{job="potkeeper", instance="b"}
        values: 0x14 1x30
    alert_rule_test:
      - { eval_time: 14m, alertname: PotkeeperReplayBehind, exp_alerts: [] }
      - { eval_time: 24m, alertname: PotkeeperReplayBehind, exp_alerts: [] }
      - eval_time: 26m
        alertname: PotkeeperReplayBehind
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "The replay is over five minutes behind the chain."
              runbook: docs/runbook.md#potkeeperreplaybehind
      - { eval_time: 44m, alertname: PotkeeperReplayBehind, exp_alerts: [] }

  - name: "PotkeeperDivergence: each is counted once, however many processes report it"
    interval: 1m
    input_series:
      - series: potkeeper_divergences{job="potkeeper", instance="a", kind="STATE"}
        values: 0x4 2x4 0x4
      - series: potkeeper_divergences{job="potkeeper", instance="b", kind="STATE"}
        values: 0x4 2x4 0x4
      - series: potkeeper_divergences{job="potkeeper", instance="a", kind="CLAIM"}
        values: 0x4 1x4 0x4
      - series: potkeeper_divergences{job="potkeeper", instance="b", kind="CLAIM"}
        values: 0x4 1x4 0x4
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperDivergence, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperDivergence
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Divergences that stand: 3."
              runbook: docs/runbook.md#potkeeperdivergence
      - { eval_time: 11m, alertname: PotkeeperDivergence, exp_alerts: [] }

  - name: "PotkeeperHubShort: only for the token that is short"
    interval: 1m
    input_series:
      - series: potkeeper_hub_solvent{job="potkeeper", instance="a", token="0xa"}
        values: 1x4 0x4 1x4
      - series: potkeeper_hub_solvent{job="potkeeper", instance="a", token="0xb"}
        values: 1x14
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperHubShort, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperHubShort
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, token: "0xa" }
            exp_annotations:
              summary: "The hub holds less of 0xa than it owes."
              runbook: docs/runbook.md#potkeeperhubshort
      - { eval_time: 11m, alertname: PotkeeperHubShort, exp_alerts: [] }

  - name: "PotkeeperTournamentsShort: while the contract is short"
    interval: 1m
    input_series:
      - series: potkeeper_tournaments_solvent{job="potkeeper", instance="a", token="0xa"}
        values: 1x4 0x4 1x4
    alert_rule_test:
      - { eval_time: 4m, alertname: PotkeeperTournamentsShort, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperTournamentsShort
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, token: "0xa" }
            exp_annotations:
              summary: "The tournaments contract holds less of 0xa than it owes."
              runbook: docs/runbook.md#potkeepertournamentsshort
      - { eval_time: 11m, alertname: PotkeeperTournamentsShort, exp_alerts: [] }

  - name: "PotkeeperHubUnchecked: when checks stop, and when there is none, but not while the indexer is behind"
    interval: 1m
    input_series:
      - series: potkeeper_ready{job="potkeeper", instance="a"}
        values: 1x39 0x20
      - series: potkeeper_ready{job="potkeeper", instance="b"}
        values: 1x39 0x20
      - series: potkeeper_hub_balance_checked_seconds{job="potkeeper", instance="a", token="0xa"}
        values: 0+60x15 900x14 stale
    alert_rule_test:
      - { eval_time: 15m, alertname: PotkeeperHubUnchecked, exp_alerts: [] }
      - { eval_time: 29m, alertname: PotkeeperHubUnchecked, exp_alerts: [] }
      - eval_time: 31m
        alertname: PotkeeperHubUnchecked
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "The hub's balances are not being checked."
              runbook: docs/runbook.md#potkeeperhubunchecked
      - eval_time: 39m
        alertname: PotkeeperHubUnchecked
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "The hub's balances are not being checked."
              runbook: docs/runbook.md#potkeeperhubunchecked
      - { eval_time: 59m, alertname: PotkeeperHubUnchecked, exp_alerts: [] }

  - name: "PotkeeperAuditFailed: until one passes"
    interval: 1m
    input_series:
      - series: potkeeper_audit_failed{job="potkeeper", instance="a"}
        values: _x2 0x2 1x4 0x4
      - series: potkeeper_audit_failed{job="potkeeper", instance="b"}
        values: _x2 0x2 1x4 0x4
    alert_rule_test:
      - { eval_time: 1m, alertname: PotkeeperAuditFailed, exp_alerts: [] }
      - { eval_time: 4m, alertname: PotkeeperAuditFailed, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperAuditFailed
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "The last potkeeper audit found a difference."
              runbook: docs/runbook.md#potkeeperauditfailed
      - { eval_time: 11m, alertname: PotkeeperAuditFailed, exp_alerts: [] }

  - name: "PotkeeperStuckPot: not for one that frees itself"
    interval: 1m
    input_series:
      - series: potkeeper_stuck_lobbies{job="potkeeper", instance="a"}
        values: 1x2 0 2x9 0x4
      - series: potkeeper_stuck_lobbies{job="potkeeper", instance="b"}
        values: 1x2 0 2x9 0x4
    alert_rule_test:
      - { eval_time: 2m, alertname: PotkeeperStuckPot, exp_alerts: [] }
      - { eval_time: 8m, alertname: PotkeeperStuckPot, exp_alerts: [] }
      - eval_time: 10m
        alertname: PotkeeperStuckPot
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Lobbies with a stuck pot: 2."
              runbook: docs/runbook.md#potkeeperstuckpot
      - { eval_time: 15m, alertname: PotkeeperStuckPot, exp_alerts: [] }
