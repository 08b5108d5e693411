rule_files: [../../monitoring/alerts.yml]

# A value is a minute.
tests:
  - name: "PotkeeperDown: a restart is too short, and another job is none of ours"
    interval: 1m
    input_series:
      - series: up{job="potkeeper", instance="a"}
        values: 1 0 1 1 0x5 1x5
      - series: up{job="potkeeper", instance="b"}
        values: 1x15
      - series: up{job="node", instance="a"}
        values: 0x15
    alert_rule_test:
      - { eval_time: 1m, alertname: PotkeeperDown, exp_alerts: [] }
      - { eval_time: 5m, alertname: PotkeeperDown, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperDown
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper, instance: a }
            exp_annotations:
              summary: "a does not answer."
              runbook: docs/runbook.md#potkeeperdown
      - { eval_time: 11m, alertname: PotkeeperDown, exp_alerts: [] }

  - name: "PotkeeperNotScraped: only once the last target is gone"
    interval: 1m
    input_series:
      - series: up{job="potkeeper", instance="a"}
        values: 1x9 stale _x9 1x5
      - series: up{job="potkeeper", instance="b"}
        values: 1x2 stale
    alert_rule_test:
      - { eval_time: 9m, alertname: PotkeeperNotScraped, exp_alerts: [] }
      - { eval_time: 14m, alertname: PotkeeperNotScraped, exp_alerts: [] }
      - eval_time: 16m
        alertname: PotkeeperNotScraped
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "Prometheus has no target in a job whose name starts with potkeeper."
              runbook: docs/runbook.md#potkeepernotscraped
      - { eval_time: 21m, alertname: PotkeeperNotScraped, exp_alerts: [] }

  - name: "PotkeeperDatabaseUnreachable: one slow scrape is too little, and two processes make one alert"
    interval: 1m
    input_series:
      - series: potkeeper_database_up{job="potkeeper", instance="a"}
        values: 1 0 1 1 0x5 1x5
      - series: potkeeper_database_up{job="potkeeper", instance="b"}
        values: 1 0 1 1 0x5 1x5
      - series: potkeeper_database_up{job="potkeeper", instance="c"}
        values: 1x15
    alert_rule_test:
      - { eval_time: 1m, alertname: PotkeeperDatabaseUnreachable, exp_alerts: [] }
      - { eval_time: 5m, alertname: PotkeeperDatabaseUnreachable, exp_alerts: [] }
      - eval_time: 7m
        alertname: PotkeeperDatabaseUnreachable
        exp_alerts:
          - exp_labels: { severity: critical, job: potkeeper }
            exp_annotations:
              summary: "Processes that cannot read the database: 2."
              runbook: docs/runbook.md#potkeeperdatabaseunreachable
      - { eval_time: 11m, alertname: PotkeeperDatabaseUnreachable, exp_alerts: [] }

  - name: "PotkeeperApiErrors: not for mistakes of clients, nor for hidden faults alone at 4%, but with 4% of 5xx"
    interval: 1m
    input_series:
      - series: potkeeper_api_requests_total{job="potkeeper", instance="a", status="2xx"}
        values: 0+50x60
      - series: potkeeper_api_requests_total{job="potkeeper", instance="a", status="4xx"}
        values: 0+50x60
      - series: potkeeper_api_requests_total{job="potkeeper", instance="a", status="5xx"}
        values: 0x20 4+4x19 80x20
      - series: potkeeper_api_errors_total{job="potkeeper", instance="a"}
        values: 0+4x60
    alert_rule_test:
      - { eval_time: 19m, alertname: PotkeeperApiErrors, exp_alerts: [] }
      - eval_time: 35m
        alertname: PotkeeperApiErrors
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Over 5% of the requests to the API meet a fault of the server."
              runbook: docs/runbook.md#potkeeperapierrors
      - { eval_time: 50m, alertname: PotkeeperApiErrors, exp_alerts: [] }

  - name: "PotkeeperApiSlow: not for 2% of slow requests, but for 20%"
    interval: 1m
    input_series:
      - series: potkeeper_api_request_duration_seconds_bucket{job="potkeeper", instance="a", route="/graphql", le="1"}
        values: 0+98x20 2040+80x19 3660+100x20
      - series: potkeeper_api_request_duration_seconds_bucket{job="potkeeper", instance="a", route="/graphql", le="10"}
        values: 0+100x60
      - series: potkeeper_api_request_duration_seconds_bucket{job="potkeeper", instance="a", route="/graphql", le="+Inf"}
        values: 0+100x60
    alert_rule_test:
      - { eval_time: 19m, alertname: PotkeeperApiSlow, exp_alerts: [] }
      - eval_time: 38m
        alertname: PotkeeperApiSlow
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "Over 5% of the requests to GraphQL take more than a second."
              runbook: docs/runbook.md#potkeeperapislow
      - { eval_time: 50m, alertname: PotkeeperApiSlow, exp_alerts: [] }

  - name: "PotkeeperWebhookFailing: after ten minutes"
    interval: 1m
    input_series:
      - series: potkeeper_webhook_oldest_undelivered_seconds{job="potkeeper", instance="a"}
        values: 0+60x14 0x5
      - series: potkeeper_webhook_oldest_undelivered_seconds{job="potkeeper", instance="b"}
        values: 0+60x14 0x5
    alert_rule_test:
      - { eval_time: 10m, alertname: PotkeeperWebhookFailing, exp_alerts: [] }
      - eval_time: 13m
        alertname: PotkeeperWebhookFailing
        exp_alerts:
          - exp_labels: { severity: warning, job: potkeeper }
            exp_annotations:
              summary: "The webhook has not taken a message for over ten minutes."
              runbook: docs/runbook.md#potkeeperwebhookfailing
      - { eval_time: 16m, alertname: PotkeeperWebhookFailing, exp_alerts: [] }
