import { decodeContext } from '../../engine/game/decodeContext.js'
import type { LobbyContext } from '../../engine/game/gameEngine.js'
import { rps } from '../../engine/games/rps/rps.js'
import { rpsPicks } from '../../engine/games/rps/rpsPick.js'
import { createLedger } from '../../engine/ledger/createLedger.js'
import { sentenceCase } from '../format/words.js'
import type { Wallet } from './createWallet.js'
import { type Label, labelKind, labelMoves } from './labelMoves.js'
import { matchOf, rulesOf, type SeatedLobby } from './seatedLobby.js'

/** `data` is the action to submit or, with a `stake`, the entry to make. */
export type Choice = Label & { data: string; stake?: string; undo?: boolean; forced?: boolean }

/** Its moves take a secret, which never leaves the browser, so the engine runs here. */
function rpsChoices(seated: SeatedLobby, { dev, secretFor }: Wallet): Choice[] {
  const lobby = {
    ...seated,
    id: BigInt(seated.id),
    pot: BigInt(seated.pot),
    token: seated.token.address,
  } as LobbyContext
  // The API has said that it is the visitor's turn. At time 0 no deadline says otherwise.
  const scope = { lobby, ledger: createLedger(), chainId: dev.chainId, hub: dev.hub, blockNumber: 0n, timestamp: 0n }
  const reader = { seat: seated.viewer.seat, secret: secretFor(matchOf(seated)) }
  return rps.legalMoves(decodeContext(rps, scope), reader).map((move, index) => ({
    data: rps.codecs.move.encode(move),
    ...(move.kind === 'REVEAL'
      ? { label: `Reveal your ${move.pick.toLowerCase()}` }
      : { label: sentenceCase(rpsPicks[index] ?? ''), detail: 'Hidden until both have picked' }),
  }))
}

/** What the visitor may play or buy now. */
export function listChoices(lobby: SeatedLobby, wallet: Wallet): Choice[] {
  const rules = rulesOf(lobby)
  if (rules === 'rps@1') return lobby.viewer.isTurn ? rpsChoices(lobby, wallet) : []
  const legal = lobby.viewer.legalMoves ?? []
  const setting = { rules, hasTranscripts: lobby.game.hasTranscripts === true, view: lobby.view }
  const labels = labelMoves(
    legal.map(({ move }) => move),
    setting,
  )
  return [
    ...legal.map(({ data, undo, forced }, index) => ({ label: data, ...labels[index], data, undo, forced })),
    ...(lobby.viewer.legalEntries ?? []).map(({ kind, stake, data }) => ({ ...labelKind(kind, rules), stake, data })),
  ]
}
