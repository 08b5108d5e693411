import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import type { Command, Job } from './contestant.js'

export type Usage = { seconds: number; cpuSeconds: number; peakMb: number }

export type Launched = {
  /** Since the spawn, over the process and all that it started. */
  usage(): Usage
  /** Throws, with its last output, if it has ended. */
  checkAlive(): void
  exited: Promise<number | null>
  stop(): Promise<void>
}

const TICKS_PER_SECOND = 100

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** The kernel's own totals and high-water marks for a process group, so nothing is missed between samples. */
export function measureGroup(group: number): Omit<Usage, 'seconds'> {
  let [ticks, peakKb] = [0, 0]
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const fields = readProc(pid, 'stat').split(') ').at(-1)?.split(' ').map(Number) ?? []
    if (fields[2] !== group) continue
    ticks += fields.slice(11, 15).reduce((sum, value) => sum + value)
    peakKb += Number(/VmHWM:\s*(\d+)/.exec(readProc(pid, 'status'))?.[1] ?? 0)
  }
  return { cpuSeconds: ticks / TICKS_PER_SECOND, peakMb: peakKb / 1024 }
}

/** Starts a contestant in a process group of its own, with none of this shell's settings. */
export function launch({ file, args, cwd, env }: Command, job: Pick<Job, 'node' | 'scratch'>): Launched {
  const startedAt = performance.now()
  const PATH = [dirname(job.node), process.env.PATH].join(delimiter)
  const child = spawn(file, args, {
    cwd,
    env: { PATH, HOME: job.scratch, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const group = child.pid as number
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output = `${output}${chunk}`.slice(-4000)
    })
  }
  const exited = once(child, 'exit').then(([code]) => code)
  const kill = (): void => {
    try {
      process.kill(-group, 'SIGKILL')
    } catch {
      // The group has ended already.
    }
  }
  process.on('exit', kill)

  return {
    exited,
    usage: () => ({ seconds: (performance.now() - startedAt) / 1000, ...measureGroup(group) }),
    checkAlive() {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`${args.join(' ')} ended:\n${output}`)
    },
    async stop() {
      kill()
      process.off('exit', kill)
      await exited
    },
  }
}
