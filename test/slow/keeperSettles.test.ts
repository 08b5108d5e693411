import { encodeErrorResult, parseEther, zeroAddress, zeroHash } from 'viem'
import { beforeAll, describe, expect, it } from 'vitest'
import { RpcError } from '../../chain/rpcErrors.js'
import { loadGames } from '../../devnet/loadGames.js'
import { delve, delveAbi, encodePacket, transcriptMoveCodec } from '../../engine/index.js'
import {
  act,
  alice,
  bob,
  callsTo,
  carol,
  chain,
  DAY,
  dutiesOf,
  endBackoff,
  expectNoMoreThan,
  keep,
  phaseOf,
  reasonsOf,
  rpcWith,
  stopKeeper,
  until,
} from '../keeper/rig.js'

const [STAKE, CLOCK] = [1000n, 100]
const SETTLE = 'submitLobbyAction'
const EXPLORE_AND_FIGHT = encodePacket(
  Array(4)
    .fill([
      { opcode: 1, operand: 4 },
      { opcode: 2, operand: 24 },
    ])
    .flat(),
)
let game

beforeAll(async () => {
  ;({ contractAddress: game } = await chain.transact(chain.owner, { data: (await loadGames([])).get('delve') }))
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
})

/** A match in which each of `packets` is committed for one round, by the seat of its place. `null` retires that seat. */
async function played(packets, { rounds = 1 } = {}) {
  const [offering] = delve.descriptor.offerings
  const usual = delve.configure({ offering, seatCount: packets.length, clockSeconds: CLOCK, stake: STAKE })
  const lobbyId = await chain.open(alice, { game, config: delve.codecs.config.encode({ ...usual, rounds }) })
  const players = [alice, bob, carol].slice(0, packets.length)
  for (const player of players) await chain.writeHub(player, 'enterLobby', lobbyId, STAKE, '0x')
  await chain.deliver(await chain.writeHub(alice, 'startLobby', lobbyId, '0x'))
  let receipt
  for (const [seat, packet] of packets.entries()) {
    const move = packet ? { kind: 'COMMIT', seat, packet } : { kind: 'RETIRE', seat }
    receipt = await act(players[seat], lobbyId, transcriptMoveCodec.encode(move))
  }
  if (packets.some(Boolean)) await chain.deliver(receipt)
  return lobbyId
}

const tableOf = async (lobbyId) => delve.codecs.state.decode((await chain.readHub('getLobby', lobbyId)).gameState)
const statusesOf = async (lobbyId) => (await tableOf(lobbyId)).seats.map(({ status }) => status)
const balances = () => Promise.all([alice, bob, carol].map((player) => chain.balanceOf(player)))

const revert = (data) => Promise.reject(new RpcError('the node', { code: 3, message: 'execution reverted', data }))
const ofFirstSeat = transcriptMoveCodec.encode({ kind: 'SETTLE', seat: 0, words: [zeroHash] }).slice(2, -64)
/** A node that gives this answer when the settlement of seat 0 is simulated. */
const onFirstSeat = (answer) =>
  rpcWith((method, params) =>
    method === 'eth_estimateGas' && params[0].data.includes(ofFirstSeat) ? answer() : undefined,
  )

const broken = {
  ...delve,
  codecs: { ...delve.codecs, state: { decode: () => expect.unreachable() } },
  transcript: { ...delve.transcript, begin: () => expect.unreachable() },
}

describe('a transcript match', () => {
  it.each([
    ['its engine', [delve]],
    ['no engine', []],
    ['an engine that throws', [broken]],
  ])('that every player abandons is skipped, settled and paid, with %s', async (_, engines) => {
    const before = await balances()
    const lobbyId = await played([EXPLORE_AND_FIGHT, zeroHash, EXPLORE_AND_FIGHT], { rounds: 3 })
    await chain.passTime(CLOCK + 1)
    await keep({ engines })
    await until(() => phaseOf(lobbyId)).toBe('RESOLVED')
    expect(await statusesOf(lobbyId)).toEqual(['SETTLED', 'SETTLED', 'SETTLED'])
    expect((await callsTo(lobbyId)).slice(0, 6)).toEqual(['SKIP', 'SKIP', 'SKIP', SETTLE, SETTLE, SETTLE])

    const scores = (await tableOf(lobbyId)).results.map((run) => delve.transcript.score(run))
    const best = Math.max(...scores)
    expect([scores[1], best > 0]).toEqual([0, true])
    const share = 2940n / BigInt(scores.filter((score) => score === best).length)
    await until(balances).toEqual(before.map((held, seat) => held - STAKE + (scores[seat] === best ? share : 0n)))
  })

  it('is settled, and not voided, when the keeper comes a day late', async () => {
    const lobbyId = await played([EXPLORE_AND_FIGHT, null])
    await chain.passTime(DAY + 1)
    await keep({ policy: { duties: ['advance'] } })
    await until(() => reasonsOf(lobbyId)).toContain('do not include settle')
    await stopWithNothingSent(lobbyId)
    await keep({ policy: { callBudget: 1n } })
    await until(() => reasonsOf(lobbyId)).toContain('callBudget')
    await stopWithNothingSent(lobbyId)
    await keep()
    await until(() => statusesOf(lobbyId)).toEqual(['SETTLED', 'SETTLED'])
    expect(await dutiesOf(lobbyId)).toContainEqual(
      expect.objectContaining({
        kind: 'settle',
        player: alice,
        why: expect.stringContaining('nobody had settled seat 0'),
      }),
    )
  })

  it('is settled for the other seats while one is too dear', async () => {
    const lobbyId = await played([null, null])
    await keep({ rpc: onFirstSeat(() => Promise.resolve('0xf00000')), policy: { callBudget: parseEther('0.005') } })
    await until(() => reasonsOf(lobbyId)).toContain('callBudget')
    await chain.passTime(60)
    await until(() => statusesOf(lobbyId)).toEqual(['FINISHED', 'SETTLED'])
    await stopKeeper()
    await keep()
    await until(() => phaseOf(lobbyId)).toBe('RESOLVED')
  })

  it('is not voided because our own transcript is wrong', async () => {
    const lobbyId = await played([null, null])
    await chain.passTime(DAY + 1)
    const data = encodeErrorResult({ abi: delveAbi, errorName: 'WrongTranscript', args: [0] })
    await keep({ rpc: onFirstSeat(() => revert(data)), policy: { batch: false } })
    await until(() => statusesOf(lobbyId)).toEqual(['FINISHED', 'SETTLED'])
    await expectNoMoreThan(lobbyId, [SETTLE])
    await stopKeeper()
    await keep()
    await until(async () => (await endBackoff()) && statusesOf(lobbyId)).toEqual(['SETTLED', 'SETTLED'])
  })

  it('voids only a seat whose settlement the chain refuses, and only after a day', async () => {
    const lobbyId = await played([null, null])
    await keep({ rpc: onFirstSeat(() => revert('0x')), policy: { batch: false } })
    await until(() => statusesOf(lobbyId)).toEqual(['FINISHED', 'SETTLED'])
    await expectNoMoreThan(lobbyId, [SETTLE])
    await chain.passTime(DAY + 1)
    await until(() => statusesOf(lobbyId)).toEqual(['VOID', 'SETTLED'])
  })
})

async function stopWithNothingSent(lobbyId) {
  await stopKeeper()
  expect(await callsTo(lobbyId)).toEqual([])
}
