# Alert rules for Prometheus. Scrape all the processes of one hub in one job, whose name starts with `potkeeper`.
# Every process reports the database's figures, so the rules take one value for each job.
groups:
  - name: potkeeper-processes
    rules:
      - alert: PotkeeperDown
        expr: up{job=~"potkeeper.*"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook: docs/runbook.md#potkeeperdown

      - alert: PotkeeperNotScraped
        expr: absent(up{job=~"potkeeper.*"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Prometheus has no target in a job whose name starts with potkeeper."
          runbook: docs/runbook.md#potkeepernotscraped

      - alert: PotkeeperDatabaseUnreachable
        expr: count by (job) (potkeeper_database_up == 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Processes that cannot read the database: {{ $value }}."
          runbook: docs/runbook.md#potkeeperdatabaseunreachable

      - alert: PotkeeperApiErrors
        expr: |
          (
            sum by (job) (rate(potkeeper_api_errors_total[5m]))
            + sum by (job) (rate(potkeeper_api_requests_total{status="5xx"}[5m]))
          ) / sum by (job) (rate(potkeeper_api_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the requests to the API meet a fault of the server."
          runbook: docs/runbook.md#potkeeperapierrors

      - alert: PotkeeperApiSlow
        expr: |
          histogram_quantile(
            0.95, sum by (job, le) (rate(potkeeper_api_request_duration_seconds_bucket{route="/graphql"}[5m]))
          ) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the requests to GraphQL take more than a second."
          runbook: docs/runbook.md#potkeeperapislow

      - alert: PotkeeperWebhookFailing
        expr: max by (job) (potkeeper_webhook_oldest_undelivered_seconds) > 600
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The webhook has not taken a message for over ten minutes."
          runbook: docs/runbook.md#potkeeperwebhookfailing

  - name: potkeeper-hub
    rules:
      - alert: PotkeeperIndexerBehind
        expr: max by (job) (potkeeper_ready) == 0 and max by (job) (potkeeper_database_up) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The read models are not caught up with the chain."
          runbook: docs/runbook.md#potkeeperindexerbehind

      - alert: PotkeeperProviderFailing
        expr: |
          sum by (job, endpoint) (rate(potkeeper_rpc_requests_total{outcome=~"throttled|timeout|unavailable"}[5m]))
          / sum by (job, endpoint) (rate(potkeeper_rpc_requests_total[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.endpoint }} fails over a quarter of its requests."
          runbook: docs/runbook.md#potkeeperproviderfailing

      - alert: PotkeeperReplayBehind
        expr: max by (job) (potkeeper_replay_lag_seconds) > 300 and max by (job) (potkeeper_ready) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The replay is over five minutes behind the chain."
          runbook: docs/runbook.md#potkeeperreplaybehind

      - alert: PotkeeperDivergence
        expr: sum by (job) (max by (job, kind) (potkeeper_divergences)) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Divergences that stand: {{ $value }}."
          runbook: docs/runbook.md#potkeeperdivergence

      - alert: PotkeeperHubShort
        expr: min by (job, token) (potkeeper_hub_solvent) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The hub holds less of {{ $labels.token }} than it owes."
          runbook: docs/runbook.md#potkeeperhubshort

      - alert: PotkeeperTournamentsShort
        expr: min by (job, token) (potkeeper_tournaments_solvent) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The tournaments contract holds less of {{ $labels.token }} than it owes."
          runbook: docs/runbook.md#potkeepertournamentsshort

      - alert: PotkeeperHubUnchecked
        expr: |
          max by (job) (potkeeper_ready) == 1
          unless time() - max by (job) (potkeeper_hub_balance_checked_seconds) < 300
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The hub's balances are not being checked."
          runbook: docs/runbook.md#potkeeperhubunchecked

      - alert: PotkeeperAuditFailed
        expr: max by (job) (potkeeper_audit_failed) == 1
        labels: { severity: critical }
        annotations:
          summary: "The last potkeeper audit found a difference."
          runbook: docs/runbook.md#potkeeperauditfailed

      - alert: PotkeeperStuckPot
        expr: max by (job) (potkeeper_stuck_lobbies) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Lobbies with a stuck pot: {{ $value }}."
          runbook: docs/runbook.md#potkeeperstuckpot

  - name: potkeeper-keeper
    rules:
      - alert: PotkeeperKeeperDown
        expr: max by (job) (potkeeper_keeper_running) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No process plans duties."
          runbook: docs/runbook.md#potkeeperkeeperdown

      - alert: PotkeeperKeeperHolding
        expr: max by (job) (potkeeper_keeper_holding) == 1 and max by (job) (potkeeper_keeper_running) == 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "The keeper has been holding still for ten minutes."
          runbook: docs/runbook.md#potkeeperkeeperholding

      - alert: PotkeeperQueuePaused
        expr: max by (job, queue) (potkeeper_queue_paused) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.queue }} queue is paused."
          runbook: docs/runbook.md#potkeeperqueuepaused

      - alert: PotkeeperMovesOverdue
        expr: max by (job) (potkeeper_oldest_due_move_seconds) > 120
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "A move has been due for minutes, and no worker has tried it."
          runbook: docs/runbook.md#potkeepermovesoverdue

      - alert: PotkeeperDutiesFailing
        expr: max by (job) (potkeeper_open_duties{status="FAILED"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Duties whose last try failed: {{ $value }}."
          runbook: docs/runbook.md#potkeeperdutiesfailing

      - alert: PotkeeperTournamentStuck
        expr: max by (job) (potkeeper_stuck_tournaments) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Tournaments with a call that keeps failing: {{ $value }}."
          runbook: docs/runbook.md#potkeepertournamentstuck

      - alert: PotkeeperTransactionPending
        expr: max by (job, address) (potkeeper_key_oldest_pending_seconds) > 300
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "A transaction of {{ $labels.address }} has been pending for over five minutes."
          runbook: docs/runbook.md#potkeepertransactionpending

      - alert: PotkeeperKeyLow
        expr: max by (job, address) (potkeeper_key_low) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.address }} is low on gas money."
          runbook: docs/runbook.md#potkeeperkeylow

      - alert: PotkeeperRunwayShort
        expr: min by (job) (potkeeper_gas_runway_seconds) < 2 * 24 * 3600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The gas money lasts for less than two days at this rate."
          runbook: docs/runbook.md#potkeeperrunwayshort

      - alert: PotkeeperKeyUsedElsewhere
        expr: time() - (max by (job, address) (potkeeper_key_used_elsewhere_seconds) > 0) < 3600
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.address }} has sent a transaction that is not in the journal."
          runbook: docs/runbook.md#potkeeperkeyusedelsewhere

      - alert: PotkeeperBudgetSpent
        expr: max by (job) (potkeeper_gas_budget_spent) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "A day's gas budget is spent, or nearly."
          runbook: docs/runbook.md#potkeeperbudgetspent

  # A dealer has only minutes, so the first two wait as little as they can.
  - name: potkeeper-agents
    interval: 15s
    rules:
      - alert: PotkeeperAgentDown
        expr: |
          max by (job, role, address) (potkeeper_agent_running) == 0
          and max by (job, role, address) (potkeeper_agent_tables) > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.role }} {{ $labels.address }} has open tables, and no process leads it."
          runbook: docs/runbook.md#potkeeperagentdown

      - alert: PotkeeperAgentStalled
        expr: |
          max by (job, role, address) (potkeeper_agent_wait_ratio) > 0.5
          and on (job) max by (job) (potkeeper_ready) == 1
        labels: { severity: critical }
        annotations:
          summary: "A table has waited for the {{ $labels.role }} {{ $labels.address }} for over half of its time."
          runbook: docs/runbook.md#potkeeperagentstalled

      - alert: PotkeeperAgentKeyLow
        expr: |
          max by (job, role, address) (potkeeper_agent_key_low) == 1
          and max by (job, role, address) (potkeeper_agent_running) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.role }} {{ $labels.address }} is low on gas money."
          runbook: docs/runbook.md#potkeeperagentkeylow

      - alert: PotkeeperAgentKeyUsedElsewhere
        expr: time() - (max by (job, role, address) (potkeeper_agent_key_used_elsewhere_seconds) > 0) < 3600
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.role }} {{ $labels.address }} has sent a transaction that is not in the journal."
          runbook: docs/runbook.md#potkeeperagentkeyusedelsewhere
