import { encodeAbiParameters, numberToHex, parseAbiParameters, toEventSelector, zeroAddress, zeroHash } from 'viem'
import {
  bones,
  bonesLegalMoves,
  decodeHubEvent,
  encodeLivenessAction,
  isLive,
  lobbyPhases,
  padAddress,
  pvpHubAbi,
} from '../../engine/index.js'
import { bonesConfig, bonesMove, mockArtifact } from './chain.js'

/** The start or action data that makes `ScriptedGame` take this step. */
export const scriptedStep = (phase, { state = '0x', recipients = [] } = {}) =>
  encodeAbiParameters(parseAbiParameters('(bytes, uint8, bool, address[])'), [
    [state, lobbyPhases.indexOf(phase), phase === 'WAITING_RANDOMNESS', recipients],
  ])

const requestedTopic = toEventSelector(pvpHubAbi.find(({ name }) => name === 'RandomnessRequested'))

/** Lists a game that does as it is told and a token with a blacklist, and lets the caller choose the randomness. */
export async function addMocks(chain) {
  const { owner, writeHub, write } = chain
  const [scripted, blacklistToken, provider] = [
    await chain.deployMock('ScriptedGame'),
    await chain.deployMock('BlacklistToken'),
    await chain.deployMock('InstantRandomness'),
  ]
  await writeHub(owner, 'setGame', scripted, true, chain.players[3])
  await writeHub(owner, 'setToken', blacklistToken, true)
  await writeHub(owner, 'setRandomnessProvider', provider)
  for (const player of chain.players) await chain.equip(player, blacklistToken)
  const [tokenAbi, providerAbi] = [mockArtifact('BlacklistToken').abi, mockArtifact('InstantRandomness').abi]
  return {
    scripted,
    blacklistToken,
    blacklist: (player, isListed) => write(owner, blacklistToken, tokenAbi, 'setBlacklisted', [player, isListed]),
    async answer(lobbyId, randomness) {
      const topics = [requestedTopic, numberToHex(lobbyId, { size: 32 })]
      const logs = await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: '0x0', topics }])
      return write(owner, provider, providerAbi, 'deliver', [decodeHubEvent(logs.at(-1)).requestId, randomness])
    },
  }
}

/** Starts a seated Bones lobby. Each seat then rolls a one into column 0, so step 8 knocks out seat 0's die. */
export async function playKnockOut(chain, mocks, lobbyId) {
  await chain.writeHub(chain.owner, 'startLobby', lobbyId, '0x')
  await mocks.answer(lobbyId, zeroHash)
  for (const player of chain.players.slice(0, 2)) {
    await chain.writeHub(player, 'submitLobbyAction', lobbyId, bonesMove(0))
    await mocks.answer(lobbyId, zeroHash)
    await chain.writeHub(player, 'submitLobbyAction', lobbyId, bonesMove(1, 0))
  }
}

/**
 * Real matches that between them log every kind of lobby event. It reads each lobby from the chain before it acts, so
 * it goes on through reorgs. A call that the chain refuses is part of the traffic.
 */
export function createTraffic(chain, mocks, random) {
  const { owner, players, games, writeHub, readHub } = chain
  const { pick, chance, below } = random
  const STAKE = 1001n

  function open() {
    if (chance(0.5))
      return chain.open(pick(players), { game: pick(Object.values(games)), config: bonesConfig(STAKE, 60) })
    const invitees = chance(0.3) ? [...players, players[0]] : []
    const stakeToken = pick([chain.token, mocks.blacklistToken])
    return chain.open(pick(players), { game: mocks.scripted, stakeToken, config: '0x01', invitees })
  }

  function playBones(id, { phase, gameState, participantCount, opener }) {
    const state = bones.codecs.state.decode(gameState)
    if (phase === 'WAITING_FOR_PLAYERS') {
      if (chance(0.1)) return writeHub(opener, 'cancelLobby', id, '0x')
      if (participantCount === 2n) return writeHub(owner, 'startLobby', id, '0x')
      return writeHub(pick(players.filter((player) => !state.players.includes(player))), 'enterLobby', id, STAKE, '0x')
    }
    const move = bones.codecs.move.encode(pick(bonesLegalMoves({ phase, state })))
    return writeHub(
      state.players[state.turn],
      'submitLobbyAction',
      id,
      chance(0.08) ? encodeLivenessAction('RESIGN') : move,
    )
  }

  async function playScripted(id, { phase, participantCount }) {
    if (participantCount === 0n || chance(0.4)) {
      return writeHub(pick(players), 'enterLobby', id, BigInt(below(3) * 777), numberToHex(below(2), { size: 32 }))
    }
    if (chance(0.2)) return writeHub(owner, 'cancelLobby', id, '0x')
    const call = phase === 'WAITING_FOR_PLAYERS' ? 'startLobby' : 'submitLobbyAction'
    const next = pick(['IN_PROGRESS', 'WAITING_RANDOMNESS', 'RESOLVED', 'RESOLVED'])
    const recipients = next === 'RESOLVED' && chance(0.5) ? [pick(players)] : []
    const step = scriptedStep(next, { state: random.word(), recipients })
    if (recipients.length === 0) return writeHub(owner, call, id, step)
    await mocks.blacklist(recipients[0], true)
    await writeHub(owner, call, id, step).finally(() => mocks.blacklist(recipients[0], false))
  }

  async function collect(id, { phase }) {
    const player = pick(await readHub('getParticipants', id, 0n, 10n))
    if (phase === 'CANCELLED') return writeHub(owner, 'claimRefund', id, player)
    if ((await readHub('getSettlement', id)).deferred) return writeHub(owner, 'claimPayout', id)
    return writeHub(owner, 'claimWinnings', id, padAddress(player), '0x')
  }

  function govern() {
    if (chance(0.5)) return writeHub(owner, 'withdrawFees', pick([chain.token, mocks.blacklistToken]), owner)
    return writeHub(owner, 'setGame', mocks.scripted, true, pick([zeroAddress, ...players]))
  }

  async function actOnce() {
    const count = await readHub('lobbyCount')
    if (count === 0n || chance(0.08)) return open()
    if (chance(0.04)) return govern()
    const id = count - BigInt(below(Math.min(Number(count), 5)))
    const read = await readHub('getLobby', id)
    const lobby = { ...read, phase: lobbyPhases[read.phase] }
    if (!isLive(lobby.phase)) return (await readHub('getSettlement', id)).remaining > 0n ? collect(id, lobby) : open()
    if (lobby.phase === 'WAITING_RANDOMNESS') return mocks.answer(id, random.word())
    return (await readHub('getLobbyGame', id)).toLowerCase() === mocks.scripted
      ? playScripted(id, lobby)
      : playBones(id, lobby)
  }

  return async function act(times = 1) {
    for (let i = 0; i < times; i++) {
      await actOnce().catch((error) => {
        if (!error.message.endsWith('reverted')) throw error
      })
    }
  }
}
