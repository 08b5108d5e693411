import { zeroHash } from 'viem'
import {
  bindHooks,
  createLedger,
  decodeContext,
  encodeLivenessAction,
  hashLink,
  listClaims,
  pushflip,
  pushflipEntryCodec,
} from '../../engine/index.js'

export const [alice, bob, carol, dave, dealer, sponsor, stranger] = ['a1', 'b0', 'c0', 'da', 'de', '50', '99'].map(
  (byte) => `0x${byte.repeat(20)}`,
)
export const alpha = (value, suit = 0) => 13 * suit + value - 1
export const [RUG, AIRDROP, VAMPIRE, X2, X3, X5] = [52, 62, 72, 82, 86, 90]

const hooks = bindHooks(pushflip)

/**
 * A PushFlip lobby played on the engine alone, through its bytes. The unit is 10. A call that is refused throws the
 * engine's reason, and changes nothing.
 */
export function openTable({ feeBps = 0, ...terms } = {}) {
  const config = { dealer, dealerPay: 0n, unit: 10n, seatCount: 2, turnSeconds: 30, dealerSeconds: 60, ...terms }
  const lobby = { id: 1n, opener: alice, pot: 0n, feeBps, participantCount: 0, phase: 'NONE', gameState: '0x' }
  lobby.config = pushflip.codecs.config.encode(config)
  const scope = () => ({ lobby: { ...lobby }, ledger: createLedger(), chainId: 1, hub: stranger, timestamp: table.now })
  let coming = []

  function take(verdict) {
    if (!verdict.ok) throw new Error(verdict.reason)
    const { gameState, phase = lobby.phase, recipients = [] } = verdict.value
    Object.assign(lobby, { gameState, phase })
    table.recipients = recipients
    return verdict.value
  }

  const table = {
    now: 1000n,
    ctx: () => decodeContext(pushflip, scope()),
    state: () => table.ctx().state,
    view: () => pushflip.view(table.ctx(), { seat: null }),
    hands: () => table.state().seats.map(({ hand }) => hand),
    player: () => table.state().seats[table.state().turn].player,
    waits: () => pushflip.waits({ ...table.ctx(), phase: lobby.phase }),
    canCancel: (actor) => hooks.canCancel(scope(), actor, '0x'),
    claims: () =>
      Object.fromEntries(listClaims(pushflip, table.ctx(), table.recipients).map((one) => [one.recipient, one.amount])),
    enter(actor, stake, kind, bounty, threshold = 0) {
      const data = kind ? pushflipEntryCodec.encode({ kind, bounty, threshold }) : '0x'
      const { positionId } = take(hooks.onEntry(scope(), actor, stake, data))
      lobby.pot += stake
      return Number(positionId)
    },
    play: (actor, move) => take(hooks.onPlayerAction(scope(), actor, pushflip.codecs.move.encode(move))),
    call: (action, actor = stranger) => take(hooks.onPlayerAction(scope(), actor, encodeLivenessAction(action))),
    start: () => take(hooks.onLobbyStart(scope(), stranger, '0x')),
    randomness: (word = zeroHash) => take(hooks.onRandomness(scope(), word)),
    /** Fills the empty seats with the least stake, bonds and starts. */
    begin() {
      for (const player of [alice, bob, carol, dave].slice(table.state().seats.length, config.seatCount)) {
        table.enter(player, 100n * config.unit)
      }
      table.enter(dealer, table.view().leastBond, 'BOND')
      table.start()
      return table
    },
    /** Commits to a deck of these cards. `tail` is the link that is revealed with the last. */
    deal(cards, tail = 0n) {
      let link = tail
      coming = cards.toReversed().map((card) => {
        const move = { kind: 'REVEAL', card, nextLink: link }
        link = hashLink(card, link)
        return move
      })
      table.play(dealer, { kind: 'SEED', seedHash: 1n, salt: `0x${'5a'.repeat(32)}` })
      table.randomness()
      table.play(dealer, { kind: 'DECK', link, proof: Array(8).fill(0n) })
      return table
    },
    nextReveal: () => coming.at(-1),
    reveal: () => table.play(dealer, coming.pop()),
    /**
     * Plays a letter at a time for the seat whose turn it is: `h` hits, `s` stays, `d` declines, `c` buys a second
     * chance and `y` a scry. The dealer reveals what it owes, but not after `H` or `Y`.
     */
    run(script) {
      for (const letter of script.replaceAll(' ', '')) {
        const key = letter.toLowerCase()
        if (key === 'c') table.enter(table.player(), 50n * config.unit, 'SECOND_CHANCE')
        else if (key === 'y') table.enter(table.player(), 25n * config.unit, 'SCRY')
        else table.play(table.player(), { kind: { h: 'HIT', s: 'STAY', d: 'DECLINE' }[key] })
        if (letter === key && ['DRAW', 'SCRY'].includes(table.state().stage)) table.reveal()
      }
      return table
    },
  }
  take(hooks.onLobbyOpen(scope(), alice, '0x'))
  lobby.phase = 'WAITING_FOR_PLAYERS'
  return table
}

/** A table in its first turn. */
export const dealt = (cards, { tail, ...terms } = {}) => openTable(terms).begin().deal(cards, tail)
