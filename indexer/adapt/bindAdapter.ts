import type { Logger } from 'pino'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { gapsOf, type HubAdapter } from '../../engine/index.js'
import { printable } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { cutLog } from '../ingest/cutLog.js'

export type AdapterBinding = {
  db: Db
  lease: Lease
  adapter?: HubAdapter | undefined
  startBlock?: bigint | undefined
  log: Logger
}

/** Records how the log is made. One that another build of the adapter made, or from another block, is made again. */
export async function bindAdapter({ db, lease, adapter, startBlock = 0n, log }: AdapterBinding): Promise<void> {
  const stored = await db.selectFrom('chain').select(['adapter', 'gaps', 'ingestedBlock']).executeTakeFirstOrThrow()
  const wanted = adapter ? printable(`${adapter.name}+${adapter.build} from block ${startBlock}`, 200) : null
  const gaps = adapter ? gapsOf(adapter) : []
  if (stored.adapter === wanted && stored.gaps.join() === gaps.join()) return

  if (stored.ingestedBlock !== null) {
    if (!wanted || !stored.adapter) {
      const how = stored.adapter ? `through the adapter ${stored.adapter}` : 'with no adapter'
      throw new SetupError(
        `This database follows its hub ${how}, and potkeeper.config.ts has ${wanted ? 'a' : 'no'} \`hub\`. Mend the ` +
          'config, or use another DATABASE_URL or DATA_DIR.',
      )
    }
    log.warn(`The log was made by ${stored.adapter}, so ${wanted} indexes the hub again`)
    await cutLog(db, lease, undefined)
  }
  await fenced(db, lease, (tx) => tx.updateTable('chain').set({ adapter: wanted, gaps }).execute())
}
