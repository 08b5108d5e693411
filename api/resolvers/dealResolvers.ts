import DataLoader from 'dataloader'
import { splitWords } from '../../db/dealTables.js'
import { adviseSeat, type GameEngine, type PushflipView, pushflip } from '../../engine/index.js'
import { checkSeat } from '../checkSeat.js'
import { ofMatch } from '../engines/askAboutLobby.js'
import { shapes } from '../engines/shapes.js'
import type { Deal, DealResolvers, DealStatus, LobbyResolvers } from '../generated/resolvers.js'
import { loadDeals, type StoredDeal } from '../loaders/loadDeals.js'
import { perRequest } from '../perRequest.js'
import { isFinalPosition } from '../viewer/finality.js'
import { hasSeat } from './decodedResolvers.js'

/** `position` is that of the last event that it shows. */
export type ShownDeal = Omit<Deal, 'final' | 'verified'> & { position: bigint }

const stored = perRequest(({ db }) => new DataLoader((ids: readonly bigint[]) => loadDeals(db, ids)))

const statusOf = (isValid: boolean | null): DealStatus =>
  isValid === null ? 'PENDING' : isValid ? 'VERIFIED' : 'FAILED'

/** A deal as it stood at a position in the log, unless it had not begun. */
function dealAt(row: StoredDeal, position: bigint): ShownDeal[] {
  const end = row.rewindTo !== null && row.rewindTo < position ? row.rewindTo : position
  const hasCome = (at: bigint | null): at is bigint => at !== null && at <= end
  if (!hasCome(row.seedPosition)) return []
  const reveals = row.reveals.filter(([at]) => hasCome(BigInt(at)))
  const proof = hasCome(row.deckPosition) ? row.proof : null
  const positions = [row.entropyPosition, row.deckPosition, ...reveals.map(([at]) => BigInt(at))]
  const deal: ShownDeal = {
    number: row.number,
    seedHash: row.seedHash,
    binding: row.binding,
    entropy: hasCome(row.entropyPosition) ? row.entropy : null,
    link: proof && row.link,
    proof: proof && splitWords(proof),
    cards: reveals.map(([, card]) => card),
    proofStatus: proof ? statusOf(row.isValid) : 'NONE',
    revealStatus: reveals.length > 0 ? statusOf(reveals.every(([, , isValid]) => isValid)) : 'NONE',
    developmentKey: proof && row.isDevelopment,
    position: positions.findLast(hasCome) ?? row.seedPosition,
  }
  return [deal]
}

const hasAdvisor = ({ descriptor: { rulesId, rulesVersion } }: GameEngine): boolean =>
  rulesId === pushflip.descriptor.rulesId && rulesVersion === pushflip.descriptor.rulesVersion

export const lobbyDealResolvers: LobbyResolvers = {
  deals: async ({ id, position }, _args, context) =>
    (await stored(context).load(id)).flatMap((row) => dealAt(row, position)),

  advice(lobby, { seat }, context) {
    checkSeat(seat)
    return ofMatch(lobby, context, shapes.advice, (engine, match) =>
      hasAdvisor(engine) && hasSeat(engine, match, seat)
        ? adviseSeat(engine.view(match, { seat }) as PushflipView, seat)
        : null,
    )
  },
}

export const dealResolvers: DealResolvers = {
  verified: ({ proofStatus, revealStatus }) => proofStatus === 'VERIFIED' && revealStatus !== 'FAILED',
  final: ({ position }, _args, context) => isFinalPosition(position, context),
}
