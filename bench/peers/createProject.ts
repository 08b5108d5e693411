import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import type { Command, Job } from '../sync/contestant.js'

/** A peer's project, in the job's scratch folder. */
export type Project = {
  write(file: string, text: string): void
  /**
   * Compiles one of the peer's files with what it imports, other than `external`. That leaves only the few functions of
   * viem that the fold calls, so no peer is timed loading Potkeeper's packages.
   */
  bundle(source: string, target: string, external: string[]): void
  versionOf(dependency: string): string
}

const peers = resolve('bench/peers')

/** Node's arguments for a peer that would listen on every interface. */
export const onLoopback = ['--require', join(peers, 'listenOnLoopback.cjs')]

/** Runs a step of the preparation. Its output is shown only if it fails. */
export function runStep({ file, args, cwd, env }: Command): void {
  execFileSync(file, args, { cwd, env, stdio: 'pipe' })
}

function install(folder: string, { node }: Job): void {
  const receipt = join(folder, 'node_modules/.package-lock.json')
  if (existsSync(receipt) && statSync(receipt).mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs) return
  console.error(`Installing packages in ${folder}…`)
  const env = { ...process.env, PATH: [dirname(node), process.env.PATH].join(delimiter) }
  runStep({ file: 'npm', args: ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], cwd: folder, env })
}

/** Installs the peer if need be, and lends its packages to the scratch folder. */
export function createProject(name: string, job: Job, type: 'module' | 'commonjs' = 'module'): Project {
  const folder = join(peers, name)
  install(peers, job)
  install(folder, job)
  symlinkSync(join(folder, 'node_modules'), join(job.scratch, 'node_modules'))

  const write: Project['write'] = (file, text) => writeFileSync(join(job.scratch, file), text)
  write('package.json', JSON.stringify({ ...JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')), type }))
  return {
    write,
    bundle(source, target, external) {
      const args = [
        join(peers, 'node_modules/esbuild/bin/esbuild'),
        join(folder, source),
        '--bundle',
        '--platform=node',
        `--format=${type === 'module' ? 'esm' : 'cjs'}`,
        `--outfile=${target}`,
        ...external.map((path) => `--external:${path}`),
      ]
      runStep({ file: job.node, args, cwd: job.scratch, env: {} })
    },
    versionOf: (dependency) =>
      JSON.parse(readFileSync(join(folder, 'node_modules', dependency, 'package.json'), 'utf8')).version,
  }
}
