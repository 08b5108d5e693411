import type { Address, Hex } from 'viem'
import { padAddress } from '../padAddress.js'
import type { GameContext, GameEngine, Quote } from './gameEngine.js'

/**
 * Who is owed what in a claimable lobby: the engine's quotes for the address of each participant, and of each of the
 * last step's `recipients`. These are the claim ids that the keeper tries. A single winner was paid at once, and has none.
 */
export function listClaims<Config, State>(
  engine: Pick<GameEngine<Config, State>, 'quoteClaim'>,
  ctx: GameContext<Config, State>,
  recipients: readonly Address[] = [],
): (Quote & { claimId: Hex })[] {
  const participants = Array.from({ length: ctx.lobby.participantCount }, (_, index) => ctx.ledger.participantAt(index))
  const claimIds = [...recipients, ...participants].flatMap((address) => (address ? [padAddress(address)] : []))
  return [...new Set(claimIds)].flatMap((claimId) => {
    const quote = engine.quoteClaim(ctx, { claimId, data: '0x' })
    return quote.ok ? [{ claimId, ...quote.value }] : []
  })
}
