import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

export type Servers = { databaseUrl: string; redisUrl: string; stop(): Promise<void> }

// Standard input closes when the parent ends, however it does, and the shell then stops both.
const SCRIPT = `
  . scripts/servers.sh
  scratch=$(mktemp -d)
  trap 'stop_servers; rm -rf "$scratch"' EXIT
  start_servers "$scratch" "$1" >&2 || exit
  echo "$SERVER_DATABASE_URL $SERVER_REDIS_URL"
  read -r _`

/** A PostgreSQL and a Redis that nothing else uses. */
export async function startServers(postgresOptions = ''): Promise<Servers> {
  const cwd = fileURLToPath(new URL('../..', import.meta.url))
  const shell = spawn('bash', ['-c', SCRIPT, 'bash', postgresOptions], {
    cwd,
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(shell, 'exit')
  const [line] = await Promise.race([once(createInterface(shell.stdout), 'line'), exited])
  if (typeof line !== 'string') throw new Error('PostgreSQL and Redis did not start: see above.')
  const [databaseUrl = '', redisUrl = ''] = line.split(' ')
  return {
    databaseUrl,
    redisUrl,
    async stop() {
      shell.stdin.end()
      await exited
    },
  }
}
