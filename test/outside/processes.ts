import { execFileSync } from 'node:child_process'

/** A zombie has ended, and only waits for a parent to notice. */
function listRunning() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n')
  const rows = lines.map((line) => line.trim().split(/\s+/))
  return rows.filter(([, , state]) => !state.startsWith('Z')).map(([pid, parent]) => [Number(pid), Number(parent)])
}

export function descendantsOf(ancestor, running = listRunning()) {
  return running.flatMap(([pid, parent]) => (parent === ancestor ? [pid, ...descendantsOf(pid, running)] : []))
}

export const stillRunning = (pids) => listRunning().flatMap(([pid]) => (pids.includes(pid) ? [pid] : []))
