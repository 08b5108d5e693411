# Each role in a container of its own, on PostgreSQL and Redis. The settings come from .env: see docs/going-live.md.
name: potkeeper

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 25s
  # For potkeeper.config.ts, which is optional.
  working_dir: /config
  volumes: ["./config:/config:ro"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-database: &database
  DATABASE_URL: postgres://potkeeper:${POSTGRES_PASSWORD:?Choose a password of letters and digits}@postgres/potkeeper
  HUB_ADDRESS: ${HUB_ADDRESS:?potkeeper deploy prints it}
  LOG_LEVEL: ${LOG_LEVEL:-}

x-chain: &chain
  RPC_URL: ${RPC_URL:?Give the URL of the chain}
  RPC_MAX_RPS: ${RPC_MAX_RPS:-}

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: potkeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, potkeeper]
      interval: 2s
      retries: 30

  # The queue is no record, so Redis keeps nothing on disk.
  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  indexer:
    <<: *role
    command: [run, --roles, indexer]
    environment:
      <<: [*database, *chain]
      FINALITY_BLOCKS: ${FINALITY_BLOCKS:-}
      IGNORED_TOURNAMENTS: ${IGNORED_TOURNAMENTS:-}

  replay:
    <<: *role
    command: [run, --roles, replay]
    environment:
      <<: [*database, *chain]

  # Any number may run: docker compose up --scale workers=3
  workers:
    <<: *role
    command: [run, --roles, workers]
    environment:
      <<: [*database, *chain]
      REDIS_URL: redis://redis
      KEEPER_PRIVATE_KEY: ${KEEPER_PRIVATE_KEY:-}
      RANDOMNESS_KEY: ${RANDOMNESS_KEY:-}
      DEALER_PRIVATE_KEY: ${DEALER_PRIVATE_KEY:-}
      DECK_KEYS: ${DECK_KEYS:-}
      HOUSE_PRIVATE_KEY: ${HOUSE_PRIVATE_KEY:-}
      WEBHOOK_URL: ${WEBHOOK_URL:-}

  api:
    <<: *role
    command: [run, --roles, api]
    environment:
      <<: *database
      CORS_ORIGINS: ${CORS_ORIGINS:-}
      TRUST_PROXY: ${TRUST_PROXY:-}
      API_MAX_RPS: ${API_MAX_RPS:-}
      API_STATEMENT_TIMEOUT_MS: ${API_STATEMENT_TIMEOUT_MS:-}
      API_MAX_SUBSCRIPTIONS: ${API_MAX_SUBSCRIPTIONS:-}
      API_MAX_SUBSCRIPTIONS_PER_CLIENT: ${API_MAX_SUBSCRIPTIONS_PER_CLIENT:-}
      # For the queue board.
      ADMIN_TOKEN: ${ADMIN_TOKEN:-}
      REDIS_URL: redis://redis
    ports: ["127.0.0.1:${PORT:-4350}:4350"]

volumes:
  postgres:
