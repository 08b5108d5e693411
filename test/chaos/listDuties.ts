import { type Address, encodeFunctionData, type Hex, zeroAddress } from 'viem'
import {
  pvpHubAbi as abi,
  decodeLivenessAction,
  encodeLivenessAction,
  type LobbyEvent,
  listClaims,
  type Match,
} from '../../engine/index.js'
import type { Book } from './createBook.js'

/** A call to the hub that anyone may make from the chain time `from` on. */
export type Duty = { kind: string; from: bigint; data: Hex }

/**
 * What the rules let a stranger do to a lobby as it stands, now or later. It leaves out randomness, which takes a key,
 * and settling a seat while others play on. It does not know which of the payments have been made.
 */
export function listDuties(book: Pick<Book, 'open'>, match: Match): Duty[] {
  const { engine, ctx } = book.open(match)
  const { id, phase, participantCount } = ctx.lobby
  if (phase === 'CANCELLED') {
    return Array.from({ length: participantCount }, (_, index) => {
      const args = [id, ctx.ledger.participantAt(index) as Address] as const
      return { kind: 'refund', from: 0n, data: encodeFunctionData({ abi, functionName: 'claimRefund', args }) }
    })
  }
  if (phase === 'RESOLVED') {
    return listClaims(engine, ctx, match.recipients).map(({ claimId }) => {
      const data = encodeFunctionData({ abi, functionName: 'claimWinnings', args: [id, claimId, '0x'] })
      return { kind: 'claim', from: 0n, data }
    })
  }

  const duties: Duty[] = []
  const { startAt, cancelAt } = engine.openings?.(ctx) ?? {}
  for (const [kind, from] of [
    ['start', startAt],
    ['cancel', cancelAt],
  ] as const) {
    if (from === undefined) continue
    duties.push({ kind, from, data: encodeFunctionData({ abi, functionName: `${kind}Lobby`, args: [id, '0x'] }) })
  }
  for (const { actor, subject, dueAt, forfeitAt } of engine.waits?.({ ...ctx, phase }) ?? []) {
    for (const [action, deadline, about] of [
      [actor === zeroAddress ? 'ADVANCE' : 'SKIP', dueAt, subject],
      ['FORFEIT', forfeitAt, actor],
    ] as const) {
      if (deadline === 0n) continue
      const args = [id, encodeLivenessAction(action, about)] as const
      const data = encodeFunctionData({ abi, functionName: 'submitLobbyAction', args })
      duties.push({ kind: action.toLowerCase(), from: deadline + 1n, data })
    }
  }
  for (const seat of engine.transcript && phase === 'IN_PROGRESS' ? engine.seatsToAct(ctx) : []) {
    const args = [id, engine.codecs.move.encode(engine.legalMoves(ctx, { seat })[0])] as const
    duties.push({
      kind: 'settle',
      from: 0n,
      data: encodeFunctionData({ abi, functionName: 'submitLobbyAction', args }),
    })
  }
  return duties
}

const kindsByEvent: Partial<Record<LobbyEvent['name'], string>> = {
  RandomnessFulfilled: 'deliver',
  LobbyCancelled: 'cancel',
  WinningsClaimed: 'claim',
  PayoutClaimed: 'payout',
  RefundClaimed: 'refund',
}

/** The duty that an event shows to be done, if a keeper caused it. Each duty logs exactly one such event. */
export function kindOf(event: LobbyEvent): string | undefined {
  if (event.name !== 'ActionCommitted') return kindsByEvent[event.name]
  // The only move of a game that a keeper makes is a settlement.
  return event.step === 1 ? 'start' : (decodeLivenessAction(event.actionData)?.action.toLowerCase() ?? 'settle')
}
