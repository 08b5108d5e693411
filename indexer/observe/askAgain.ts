import { viewAt } from '../../chain/callView.js'
import { asChanged } from '../../db/agenda.js'
import { requestRebuild } from '../../db/followLog.js'
import { fenced } from '../../db/leases.js'
import { askGame, askToken } from './askContracts.js'
import type { LobbyObserver } from './observeLobbies.js'

export const ASK_AGAIN_MS = 3_600_000

/**
 * A provider's wrong answer looks like a contract that has no answer. So whatever had none is asked again now and then,
 * and what is learnt replaces only that lack.
 */
export async function askAgain({ db, lease, rpc }: LobbyObserver): Promise<void> {
  const view = viewAt(rpc, 'latest')

  for (const known of await db.selectFrom('games').selectAll().execute()) {
    const { address, position } = known
    const { hasLiveness, hasTranscripts, deckKeyHash, ...rules } = await askGame(view, address)
    const learnsRules = known.rulesId === null && rules.rulesId !== null
    const learnsLiveness = !known.hasLiveness && hasLiveness
    const learnsTranscripts = !known.hasTranscripts && hasTranscripts
    const learnsDeckKey = known.deckKeyHash === null && deckKeyHash !== null
    if (!learnsRules && !learnsLiveness && !learnsTranscripts && !learnsDeckKey) continue
    await fenced(db, lease, async (tx) => {
      const learnt = {
        ...(learnsRules && rules),
        ...(learnsLiveness && { hasLiveness }),
        ...(learnsTranscripts && { hasTranscripts }),
        ...(learnsDeckKey && { deckKeyHash }),
      }
      await tx
        .updateTable('games')
        .set(learnt)
        .where('address', '=', address)
        .where('position', '=', position)
        .execute()
      const its = tx.selectFrom('lobbies').select('id').where('game', '=', address)
      if (learnsRules) await requestRebuild(tx, 'replay')
      if (learnsLiveness)
        await tx.updateTable('observations').set({ pending: true }).where('lobbyId', 'in', its).execute()
      await tx.updateTable('agenda').set(asChanged).where('lobbyId', 'in', its).execute()
    })
  }

  for (const { address, position, ...known } of await db.selectFrom('tokens').selectAll().execute()) {
    if (known.symbol !== null && known.decimals !== null) continue
    const asked = await askToken(view, address)
    const learnt = { symbol: known.symbol ?? asked.symbol, decimals: known.decimals ?? asked.decimals }
    await fenced(db, lease, (tx) =>
      tx.updateTable('tokens').set(learnt).where('address', '=', address).where('position', '=', position).execute(),
    )
  }

  await fenced(db, lease, (tx) =>
    tx.updateTable('observations').set({ pending: true }).where('problem', 'is not', null).execute(),
  )
}
