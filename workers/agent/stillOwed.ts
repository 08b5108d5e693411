import { simulate } from '../../chain/transact.js'
import type { Tender } from '../send/createTender.js'
import type { Errand } from '../send/packCalls.js'
import type { AgentParts } from './agent.js'
import { readWaiting } from './readStakes.js'
import { withoutSecrets } from './withoutSecrets.js'

/**
 * Whether a pending errand may be offered to a node again. The chain is asked first whether it is still owed, so a
 * card whose draw a reorg has taken back is not even simulated.
 */
export function stillOwed(parts: AgentParts): Tender['stillAllowed'] {
  const { agent, rpc, reader } = parts

  async function isOwed({ kind, id, lobbyId, game, token }: Errand): Promise<boolean> {
    const at = await reader.now()
    if (token) {
      const waiting = await readWaiting(parts, token, at)
      if (kind === 'APPROVE') return BigInt(id) <= waiting.reduce((sum, { stake }) => sum + stake, 0n)
      return waiting.some((one) => one.isReady && String(one.lobbyId) === lobbyId && String(one.stake) === id)
    }
    return !!lobbyId && !!game && agent.stepAt(await reader.see({ lobbyId: BigInt(lobbyId), game }, at))?.id === id
  }

  return async ({ address }, calls) => {
    const [call] = calls
    if (!call?.errand || !(await isOwed(call.errand))) return []
    const simulation = await simulate(rpc, address, call, 'latest').catch((error) => {
      // The tender reads the error's kind, and its loop logs the words.
      throw Object.assign(error, { message: withoutSecrets(error), stack: undefined })
    })
    return simulation.ok ? calls : []
  }
}
