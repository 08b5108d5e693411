import pLimit from 'p-limit'
import { viewAt } from '../../chain/callView.js'
import { callOn } from '../../chain/hubAccess.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import type { HubAdapter } from '../../engine/index.js'
import type { Auditor } from './audit.js'
import { compare, type Finding } from './finding.js'
import { picturesFromTables } from './picturesFromTables.js'
import type { Checkpoint } from './readCheckpoint.js'

const LOBBIES_PER_READ = 100
const LOBBIES_AT_ONCE = 4

/**
 * Compares each lobby of the read models with what an adapter reads of it, and returns how many there were. The hub is
 * not asked for a list, so a lobby that is missing altogether goes unseen.
 */
export async function auditAdapted(
  { db, rpc, hub, onProgress }: Auditor,
  adapter: HubAdapter,
  { position, blockHash }: Checkpoint,
  note: (findings: Finding[]) => void,
): Promise<number> {
  const call = callOn(viewAt(rpc, blockHash), hub)
  const logged = (['phase', 'step', 'pot', 'gameState'] as const).filter(
    (field) => !adapter.lacks?.some((gap) => gap === field),
  )
  const ids = (await db.selectFrom('lobbies').select('id').orderBy('id').execute()).map(({ id }) => id)
  let count = 0
  for (let from = 0; from < ids.length; from += LOBBIES_PER_READ) {
    const pictures = await picturesFromTables(db, lobbiesIn(ids.slice(from, from + LOBBIES_PER_READ)), position)
    const findings = await pLimit(LOBBIES_AT_ONCE).map(pictures, async ([id, indexed]) => {
      const read = await adapter.readLobby(call, id)
      const onChain = { ...read, gameState: read.gameState?.toLowerCase() }
      const fields = logged.filter((field) => onChain[field] !== undefined)
      const pick = (lobby: typeof onChain): object =>
        Object.fromEntries(fields.map((field) => [field, String(lobby[field])]))
      return compare(`lobby ${id}`, pick(indexed), pick(onChain))
    })
    note(findings.flat())
    count += pictures.size
    onProgress?.(count, ids.length)
  }
  return count
}
