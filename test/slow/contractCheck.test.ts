import { decodeFunctionResult, encodeFunctionData, getAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { bonesBytecode, bonesDriftedBytecode, jackpotBytecode } from '../../devnet/generated/bytecode.js'
import { bones, jackpot, pvpHubAbi } from '../../engine/index.js'
import { ledgerStorage } from '../../testing/contract/ledgerStorage.js'
import { startGameChain } from '../../testing/contract/startGameChain.js'
import { conformance } from '../../testing/index.js'
import { cast } from '../../testing/play/cast.js'
import { createMatches } from '../../testing/play/createMatches.js'
import { participantsOf } from '../../testing/play/position.js'

async function failureOf(options) {
  const { run } = conformance({ engine: bones, contract: bonesBytecode, matches: 3, ...options }).at(-1)
  return (await run().catch((error) => error))?.message
}

const callsIn = (message) => message.split('\n').filter((line) => /^[ >] *\d+ +\+\d+ s/.test(line))

describe('the contract check', () => {
  // The opening, two entries, the start and the toss; and then a roll, a die and a placement for each player.
  it.each([1, 2, 4])(
    'shrinks a knock-out that BonesDrifted misses to the eleven calls that it takes (seed %i)',
    async (seed) => {
      const message = await failureOf({ contract: bonesDriftedBytecode, seed })
      expect(message).toMatch(
        /^The engine and the contract answer the last call differently.\n {2}boards\.\d\.\d\.0: engine null, contract \d\n/,
      )
      expect(callsIn(message)).toHaveLength(11)
      expect(callsIn(message).at(-1)).toMatch(/^> 11 .*(plays \{ kind: 'PLACE', column: \d \}|sends SKIP)/)
      expect(message).toMatch(
        new RegExp(`Shrunk from \\d+ calls to 11. Repeat it with \\{ seed: '${seed}', matches: 1 \\}.$`),
      )
    },
  )

  it('gives the same failure again for the seed that it prints', async () => {
    const canCancel = (ctx, call) => ctx.lobby.contributionCount < 8 && jackpot.canCancel(ctx, call)
    const options = { engine: { ...jackpot, canCancel }, contract: jackpotBytecode }
    const message = await failureOf({ ...options, seed: 'again', matches: 100 })
    const [, seed, matches] = /seed: '(.*)', matches: (\d+)/.exec(message)
    expect(callsIn(message)).toHaveLength(1 + 8 + 1)
    expect(await failureOf({ ...options, seed, matches: Number(matches) })).toBe(message)
    expect(await failureOf({ ...options, seed, matches: matches - 1 })).toBeUndefined()
  })

  const later = (ctx) => ({ ...ctx, timestamp: ctx.timestamp + 1n })
  const looseMove = { ...bones.codecs.move, decode: (data) => bones.codecs.move.decode(data.slice(0, 130)) }
  it.each([
    [
      'a cancel a second early',
      { canCancel: (ctx, call) => bones.canCancel(later(ctx), call) },
      /^The engine accepts.*> {2}2 +\+86399 s +stranger cancels/s,
    ],
    [
      'a wait of another kind',
      { waits: (lobby) => bones.waits(lobby).map((wait) => ({ ...wait, kind: 'PLAYER_REVEAL' })) },
      /waits.0.kind: engine 'PLAYER_REVEAL', contract 'PLAYER_ACTION'.*> {2}6 /s,
    ],
    [
      'a move with bytes after it',
      { codecs: { ...bones.codecs, move: looseMove } },
      /^The engine accepts the last call, and the contract refuses it.*> {2}6 /s,
    ],
    [
      'a resignation that it refuses',
      {
        applyLiveness: (ctx, call) =>
          bones.applyLiveness(ctx, call.action === 'RESIGN' ? { ...call, actor: cast.stranger } : call),
      },
      /^The contract accepts.*stranger has no seat.*> {2}6 .*sends RESIGN/s,
    ],
    [
      'other rules',
      { descriptor: { ...bones.descriptor, rulesVersion: 2 } },
      'The contract reports the rules bones@1, and the engine is for bones@2.',
    ],
  ])('finds %s', async (_, change, expected) => {
    expect(await failureOf({ engine: { ...bones, ...change } })).toMatch(expected)
  })

  it("finds a limit that only the author's own config reaches", async () => {
    const open = (ctx, call) =>
      jackpot.open(ctx.config.opensAt === 12_345n ? { ...ctx, timestamp: ctx.config.closesAt } : ctx, call)
    const options = { engine: { ...jackpot, open }, contract: jackpotBytecode }
    const configs = ({ now, opener }) => [{ opensAt: 12_345n, closesAt: now + 60n, minimumStake: 1n, admin: opener }]
    expect(await failureOf(options)).toBeUndefined()
    expect(await failureOf({ ...options, configs })).toMatch(
      /^The contract accepts.*> {2}1 .*opens with \{ opensAt: 12345n/s,
    )
  })

  it.each([
    ['0x600', 'is not whole bytes of hex'],
    ['0x60006000fd', 'The contract does not deploy: execution reverted'],
    ['0x00', 'The contract does not deploy: it leaves no code'],
    ['nowhere/Game.sol', 'Game.sol cannot be read'],
  ])('refuses the contract %s', async (contract, expected) => {
    expect(await failureOf({ contract })).toMatch(expected)
  })
})

it("shows a game the suite's ledger through each of the real hub's views", async () => {
  const matches = createMatches({ engine: jackpot, seed: 'ledger', configs: () => [] })
  const match = Array.from({ length: 12 }, (_, index) => matches.play(index)).find(
    ({ lobby }) => lobby.contributionCount > lobby.participantCount,
  )
  const { lobby, ledger, records, time } = match
  const expected = [
    ...records.map((record, id) => [
      'getContribution',
      id,
      { ...record, contributionId: BigInt(id), participant: getAddress(record.participant) },
    ]),
    ...records.map(({ positionId }) => ['getPositionStake', positionId, ledger.getPositionStake(positionId)]),
    ...participantsOf(match).flatMap((participant, index) => {
      const context = ledger.getParticipantContext(participant)
      return [
        ['participantAt', index, getAddress(participant)],
        ['participantIndex', participant, [true, BigInt(index)]],
        ['getParticipantContext', participant, { ...context, contributionCount: BigInt(context.contributionCount) }],
      ]
    }),
    ['participantIndex', cast.stranger, [false, 0n]],
    ['getContribution', records.length, 'reverts'],
    ['participantAt', lobby.participantCount, 'reverts'],
  ]

  const chain = await startGameChain(jackpotBytecode)
  const views = expected.map(([functionName, key]) => {
    const data = encodeFunctionData({ abi: pvpHubAbi, functionName, args: [lobby.id, key] })
    return { to: cast.hub, data, time, hubStorage: ledgerStorage(match) }
  })
  const results = await chain.view(views).finally(chain.stop)
  const actual = expected.map(([functionName, key], at) => {
    const { ok, value: data } = results[at]
    return [functionName, key, ok ? decodeFunctionResult({ abi: pvpHubAbi, functionName, data }) : 'reverts']
  })
  expect(actual).toEqual(expected)
})
