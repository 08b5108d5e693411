# shellcheck shell=bash
# Sourced. Starts Debian's PostgreSQL and Redis on free loopback ports, installing them if need be, and sets
# SERVER_DATABASE_URL and SERVER_REDIS_URL.

postgres_bin() { find /usr/lib/postgresql/*/bin -maxdepth 0 2>/dev/null | sort -V | tail -n 1; }
as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }
# PostgreSQL refuses to run as root.
as_postgres() { if [ "$(id -u)" -eq 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }
free_port() { node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close() })"; }

# start_servers FOLDER [OPTIONS FOR POSTGRESQL]
start_servers() {
  local folder=$1 port
  if [ ! -x "$(postgres_bin)/initdb" ] || ! command -v redis-server >/dev/null; then
    as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql redis-server >/dev/null || return
  fi

  postgres_data=$folder/postgres
  mkdir "$postgres_data" && chmod 711 "$folder" || return
  [ "$(id -u)" -ne 0 ] || chown postgres "$postgres_data"
  port=$(free_port)
  as_postgres "$(postgres_bin)/initdb" -D "$postgres_data" -U postgres -A trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null &&
    as_postgres "$(postgres_bin)/pg_ctl" -D "$postgres_data" -l "$postgres_data/log" -w -s start \
      -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories=$postgres_data -c max_connections=200 ${2:-}" || return
  SERVER_DATABASE_URL=postgres://postgres@127.0.0.1:$port/postgres

  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --dir "$folder" --save '' >"$folder/redis.log" &
  redis_pid=$!
  SERVER_REDIS_URL=redis://127.0.0.1:$port
  for _ in $(seq 100); do
    redis-cli -p "$port" ping >/dev/null 2>&1 && return
    sleep 0.1
  done
  cat "$folder/redis.log"
  return 1
}

stop_servers() {
  [ -z "${redis_pid:-}" ] || kill "$redis_pid"
  [ ! -f "${postgres_data:-}/postmaster.pid" ] || as_postgres "$(postgres_bin)/pg_ctl" -D "$postgres_data" -m immediate -w -s stop
}
