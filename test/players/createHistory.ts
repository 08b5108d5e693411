import { numberToHex, zeroAddress, zeroHash } from 'viem'
import { bulkInsert, runStatements } from '../../db/bulkInsert.js'
import { completeEvent } from '../../engine/adapter/completeEvent.js'
import { createLedger, foldLobby, isLive, padAddress } from '../../engine/index.js'
import { encodeHubEvent } from '../../engine/log/encodeHubEvent.js'

export const addressOf = (number) => numberToHex(BigInt(number) * 0xabcdef01n, { size: 20 })
export const hub = addressOf(1e6)
export const tokens = [addressOf(1e6 + 1), addressOf(1e6 + 2)]
export const games = [addressOf(1e6 + 3), addressOf(1e6 + 4)]
/** It wins, and never enters. */
export const outsider = addressOf(1e6 + 5)

const STAKES = [0n, 0n, 1n, 1000n, 1000n, 2n ** 250n]
/** Ten days before the end of a leap year's February. */
const FIRST_TIME = 1_708_387_200n

const insertEvents = bulkInsert('events', {
  position: 'int8',
  seq: 'int8',
  lobbyId: 'int8',
  blockNumber: 'int8',
  timestamp: 'int8',
  name: 'ascii',
  contract: 'ascii',
  blockHash: 'ascii',
  transactionHash: 'ascii',
  topics: 'bytea',
  data: 'bytea',
})

export function storeEntries(db, entries) {
  const rows = entries.map(({ event, ...entry }) => {
    const { topics, data } = encodeHubEvent(event)
    return { ...event, ...entry, contract: hub, blockHash: zeroHash, topics: topics[0] + topics[1].slice(2), data }
  })
  return runStatements(db, [insertEvents(rows)])
}

/**
 * A hub's log with no chain, in which money moves in every way that it can. Each event has a block of its own, so that
 * a batch or a cut can fall between any two.
 */
export function createHistory({ pick, chance, below, word }, { players = 5, pauses = [0, 1, 3600, 50_000] } = {}) {
  const accounts = Array.from({ length: players }, (_, index) => addressOf(index + 1))
  let entries = []
  let matches = new Map()

  function follow(entry) {
    const { event } = entry
    const match = matches.get(event.lobbyId) ?? { ledger: createLedger(), recipients: [], entrants: [], paid: [] }
    const { header, rows } = foldLobby(match.header, entry)
    if (rows.contribution) match.ledger.append(rows.contribution)
    if (rows.contribution) match.entrants.push(event.participant)
    if (rows.refund || rows.claim) match.paid.push(event.participant ?? event.claimId)
    matches.set(event.lobbyId, { ...match, header, recipients: event.recipients ?? match.recipients, last: event })
    entries.push(entry)
  }

  function log(name, lobbyId, fields) {
    const seq = BigInt(entries.length)
    const timestamp = (entries.at(-1)?.event.timestamp ?? FIRST_TIME) + BigInt(pick(pauses))
    const stamp = { seq, digest: word().slice(0, 50), timestamp }
    const event = completeEvent({ name, lobbyId, ...fields }, { match: matches.get(lobbyId), gaps: [], stamp })
    follow({ position: seq + 1n, blockNumber: seq + 1n, transactionHash: word(), event })
  }

  function open() {
    const fields = { game: pick(games), token: pick(tokens), opener: pick(accounts), feeBps: pick([0, 250]) }
    log('LobbyOpened', BigInt(matches.size + 1), { ...fields, lobbyKey: zeroHash, config: '0x', gameState: '0x' })
  }

  function play(id, { entrants }) {
    if (entrants.length < 2 || (entrants.length < 20 && chance(0.3))) {
      const entry = { participant: pick(accounts), amount: pick(STAKES), positionId: zeroHash, gameState: '0x' }
      return log('Contributed', id, entry)
    }
    if (chance(0.2)) return log('LobbyCancelled', id, { actor: zeroAddress })
    const [one, other] = [pick(entrants), pick(entrants)]
    const recipients = pick([[one], [one], [outsider], [one, other], [one, outsider], []])
    log('ActionCommitted', id, { actor: one, actionData: '0x', phase: 'RESOLVED', gameState: '0x', recipients })
  }

  function collect(id, { header, entrants, paid, last, recipients }) {
    const { phase, mode, held } = header
    if (phase === 'CANCELLED') {
      const participant = entrants.find((entrant) => !paid.includes(entrant))
      // An adapted hub may say that one refund was the last.
      return participant && held > 0n
        ? log('RefundClaimed', id, { participant, ...(chance(0.1) && { remaining: 0n }) })
        : open()
    }
    if (mode === 'NONE') {
      return log('LobbyResolved', id, { feeParties: Array(4).fill(zeroAddress), feeShares: [0n, 0n, 0n, 0n] })
    }
    const winner = recipients[0]
    if (mode === 'IMMEDIATE' && last.name === 'LobbyResolved' && last.distributable > 0n && chance(0.5)) {
      return log('PayoutDeferred', id, { winner, amount: last.distributable })
    }
    if (held === 0n) return open()
    if (mode === 'IMMEDIATE') return log('PayoutClaimed', id, { winner })
    const recipient = pick([...entrants, outsider])
    const claimId = paid.includes(padAddress(recipient)) ? word() : padAddress(recipient)
    log('WinningsClaimed', id, { claimId, recipient, amount: pick([0n, held / 2n, held]) })
  }

  function act() {
    if (matches.size === 0) return open()
    const id = BigInt(matches.size - below(chance(0.9) ? Math.min(matches.size, 4) : matches.size))
    const match = matches.get(id)
    return isLive(match.header.phase) ? play(id, match) : collect(id, match)
  }

  return {
    accounts: [...accounts, outsider],
    entries: () => entries,
    /** Logs so many more events, and returns them. */
    grow(count) {
      for (let i = 0; i < count; i++) act()
      return entries.slice(-count)
    },
    cut(length) {
      const kept = entries.slice(0, length)
      entries = []
      matches = new Map()
      for (const entry of kept) follow(entry)
    },
  }
}
