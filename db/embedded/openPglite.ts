import { once } from 'node:events'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { PGlite, type PGliteOptions } from '@electric-sql/pglite'
import { citext } from '@electric-sql/pglite/contrib/citext'
import { lockFolder } from './lockFolder.js'

const SETTINGS = [
  // Given at the start, these are also what `RESET ALL` goes back to.
  'search_path=public, bullmq',
  'shared_buffers=32MB',
  'min_wal_size=32MB',
  'max_wal_size=128MB',
  // Postgres measures only its own stack. It must give up before V8's, which grows faster, runs out.
  'max_stack_depth=256kB',
]

/** initdb starts Postgres several times, and each start would otherwise touch 128 MB of buffers. */
const initDbStartParams = ['--set', 'shared_buffers=2MB']

/** Opens the database under `folder`, which it creates if need be, or a new one in memory. */
export async function openPglite(folder: string | undefined): Promise<PGlite> {
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])]
  const options = { startParams, extensions: { citext } }
  if (folder === undefined) return PGlite.create({ ...options, initDbStartParams })

  mkdirSync(folder, { recursive: true })
  await lockFolder(folder)
  const dataDir = join(folder, 'pgdata')
  if (!existsSync(dataDir)) await createDataDir(dataDir)
  return openDataDir(dataDir, options)
}

/** The folder appears whole or not at all, wherever this process is killed. */
async function createDataDir(dataDir: string): Promise<void> {
  const draft = `${dataDir}.draft`
  rmSync(draft, { recursive: true, force: true })
  const workerData = { folder: draft, initDbStartParams }
  const [code] = await once(new Worker(new URL('./initdbThread.js', import.meta.url), { workerData }), 'exit')
  if (code !== 0) throw new Error(`initdb exited with code ${code}.`)
  renameSync(draft, dataDir)
}

async function openDataDir(dataDir: string, options: PGliteOptions): Promise<PGlite> {
  // PGlite's own errors do not say what was wrong. Postgres's log does.
  let logged: string | undefined
  const onStderr = (line: string) => {
    logged ??= /(?:FATAL|PANIC|postgres):\s+(.*)/.exec(line)?.[1]
    return false
  }
  try {
    // PGlite would write a new database over what is left.
    if (!existsSync(join(dataDir, 'PG_VERSION'))) throw new Error('PG_VERSION is missing')
    return await PGlite.create({ ...options, dataDir, onStderr })
  } catch (cause) {
    const reason = logged ?? (cause instanceof Error ? cause.message : 'a file cannot be read')
    throw new Error(`its files are unusable (${reason}). Restore the folder, or delete it to start afresh.`, { cause })
  }
}
