import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import { citext } from '@electric-sql/pglite/contrib/citext'
import { lockFolder } from './lockFolder.js'

const SETTINGS = ['search_path=public, bullmq', 'shared_buffers=32MB']

export async function openPglite(folder: string | undefined): Promise<PGlite> {
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])]
  if (folder === undefined) return PGlite.create({ startParams, extensions: { citext } })
  mkdirSync(folder, { recursive: true })
  await lockFolder(folder)
  const dataDir = join(folder, 'pgdata')
  if (!existsSync(dataDir)) {
    const draft = `${dataDir}.draft`
    rmSync(draft, { recursive: true, force: true })
    await (await PGlite.create(draft)).close()
    renameSync(draft, dataDir)
  }
  return PGlite.create({ dataDir, startParams, extensions: { citext } })
}
