import type { Address, Hex } from 'viem'
import { bones, type LobbyHeader } from '../../engine/index.js'
import { db } from './serveApi.js'

export const address = (byte: string): Address => `0x${byte.repeat(20)}`
export const word = (byte: string): Hex => `0x${byte.repeat(32)}`
export const [hub, game, otherGame, token] = [address('ab'), address('cd'), address('ce'), address('ef')]
export const [alice, bob] = [address('a1'), address('b2')]
export const stateDigest = word('d1')
export const origin = { position: 10n, blockNumber: 5n, transactionHash: word('7a') }
export const stake = 10n ** 30n

export const range = (length: number) => Array.from({ length }, (_, i) => i)

export async function addChain() {
  const blocks = { headBlock: 9n, headTimestamp: 900n, finalizedBlock: 5n, ingestedBlock: 9n }
  const row = { chainId: 11297108109n, hub, ...blocks, logDigest: word('dd'), checkedAt: new Date() }
  await db.insertInto('chain').values(row).execute()
  await db.updateTable('cursors').set({ position: 10n }).execute()
}

export async function addLobbies(...changes: Partial<LobbyHeader>[]) {
  const lobby: LobbyHeader = {
    ...{ id: 1n, position: 10n, blockNumber: 5n, openedBlock: 1n, openedAt: 100n, changedAt: 500n, stateDigest },
    ...{ game, token, opener: alice, operator: bob, provider: hub, feeBps: 250, inviteOnly: false, key: word('00') },
    ...{ config: '0x01', gameState: '0x02', phase: 'WAITING_PLAYER_ACTION', mode: 'NONE', step: 1 },
    ...{ pot: stake, held: stake, participantCount: 1, contributionCount: 1 },
  }
  const rows = changes.map((change) => ({ ...lobby, ...change }))
  await db.insertInto('lobbies').values(rows).execute()
}

export async function addEntry(lobbyId: bigint, participant: Address, index = 0) {
  const totals = { address: participant, totalStake: stake, contributionCount: 1, refunded: false }
  const entry = { participant, amount: stake, positionId: word('00'), cumulativePot: stake, contributedAt: 200n }
  await db
    .insertInto('participants')
    .values({ lobbyId, position: 2n, index, ...totals })
    .execute()
  await db
    .insertInto('contributions')
    .values({ ...origin, lobbyId, contributionId: index, ...entry })
    .execute()
}

export async function addSteps(lobbyId: bigint, kinds: ('START' | 'ACTION' | 'RANDOMNESS')[]) {
  const shared = { ...origin, lobbyId, phase: 'IN_PROGRESS', gameState: '0x02', timestamp: 500n } as const
  const rows = kinds.map((kind, i) => {
    const cause = kind === 'RANDOMNESS' ? { actor: null, data: word('5e') } : { actor: alice, data: '0x' as Hex }
    return { ...shared, ...cause, kind, step: i + 1, recipients: [] }
  })
  await db.insertInto('steps').values(rows).execute()
}

export async function addSettlement(mode: 'IMMEDIATE' | 'CLAIMABLE') {
  const parties = {
    developer: hub,
    reserve: hub,
    operator: hub,
    team: hub,
    winner: mode === 'IMMEDIATE' ? alice : null,
  }
  const amounts = { fee: 4n, distributable: stake - 4n, developerFee: 1n, reserveFee: 1n, operatorFee: 1n, teamFee: 1n }
  const row = { ...origin, lobbyId: 1n, mode, resolvedAt: 500n, ...parties, ...amounts }
  await db.insertInto('settlements').values(row).execute()
}

export async function addObservation(change = {}) {
  await db
    .insertInto('observations')
    .values({ lobbyId: 1n, pending: false, stateDigest, ...change })
    .execute()
}

export const diff = [{ path: 'boards.0', engine: { top_row: 1 }, chain: null }]

export async function addDivergence(lobbyId: bigint, position: bigint, kind: 'STATE' | 'PHASE') {
  const values = { engineValue: '{"top_row":1}', chainValue: 'null', diff: JSON.stringify(diff) }
  const row = { ...origin, position, lobbyId, kind, seq: position - 1n, step: 1, event: 'ActionCommitted', ...values }
  await db.insertInto('replayDivergences').values(row).execute()
}

export async function addResolvedLobby() {
  await addChain()
  await addLobbies({ phase: 'RESOLVED', mode: 'IMMEDIATE', held: 0n })
  await addEntry(1n, alice)
  await addSteps(1n, ['START'])
  await addSettlement('IMMEDIATE')
  await addDivergence(1n, 10n, 'STATE')
  await db.insertInto('tokens').values({ address: token, position: 1n, symbol: 'POT', decimals: 18 }).execute()
}

/** Lists a contract, which reports the rules of `engine` if one is given. */
export async function addGame(address, engine, { position = 1n, allowed = true } = {}) {
  const { rulesId = null, rulesVersion = null } = engine?.descriptor ?? {}
  await db.insertInto('listings').values({ position, kind: 'GAME', address, allowed }).execute()
  await db.insertInto('games').values({ address, position, rulesId, rulesVersion, hasLiveness: true }).execute()
}

/** Bob, in seat 1, is to place a 4, and his first column is full. */
export const bonesState = {
  ...{ players: [alice, bob], since: 500n, turn: 1, die: 4, quitter: null },
  boards: [
    [[4, 1, 4], [], []],
    [[1, 2, 3], [], []],
  ],
}
export const bonesLobby = {
  config: bones.codecs.config.encode({ requiredStake: stake, turnSeconds: 30 }),
  gameState: bones.codecs.state.encode(bonesState),
}

/** Lobby 1, and one more for each change, of a contract that reports the rules of Bones. */
export async function addBones(...changes) {
  await addChain()
  await addGame(game, bones)
  await addLobbies(...[{}, ...changes].map((change, i) => ({ ...bonesLobby, id: BigInt(i + 1), ...change })))
}
