// A thread that creates a database in the folder that it is given. That takes three copies of Postgres at once, whose
// memory goes back to the system when the thread ends.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'

// Given a folder, PGlite would move the files there through a tar archive, which takes 200 MB more.
const pglite = await PGlite.create({ initDbStartParams: workerData.initDbStartParams })
const { FS } = pglite.Module
await pglite.close()
copyOut(PGlite.paths.PGDATA, workerData.folder)

function copyOut(from: string, to: string): void {
  if (!FS.isDir(FS.stat(from).mode)) {
    writeFileSync(to, FS.readFile(from), { mode: 0o600 })
    return
  }
  mkdirSync(to, { mode: 0o700 })
  for (const name of FS.readdir(from)) if (name !== '.' && name !== '..') copyOut(`${from}/${name}`, join(to, name))
}
