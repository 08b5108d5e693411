import { encodeAbiParameters, parseAbiParameters, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { foldTranscript, transcriptRoot } from '../../engine/transcript/hashes.js'
import worst from './generated/worstTranscript.json' with { type: 'json' }
import * as inputs from './inputs.js'
import { startHarness, worstSeat } from './startHarness.js'

const { ATTACK, BUY, DROP, EQUIP, EXPLORE, FLEE, POTION, UPGRADE, fullStock, packetOf, runOf } = inputs
const [COMMIT, SETTLE, RETIRE] = [0, 1, 2]
const BUDGET = 12_000_000
const TRANSACTION_LIMIT = 16_777_216

let chain
let settlementGas

/** The last seat plays alone, and its settlement is the one that resolves the match and pays it. */
beforeAll(async () => {
  chain = await startHarness()
  const { hub, accounts, deploy, send } = chain
  const [game, token, provider] = [await deploy('Delve'), await deploy('DevToken'), await deploy('InstantRandomness')]
  await send(hub, 'setGame', [game.address, true, accounts[8]])
  await send(hub, 'setToken', [token.address, true])
  await send(hub, 'setRandomnessProvider', [provider.address])
  await send(hub, 'openLobby', [game.address, token.address, fullStock, '0x', [], zeroAddress])
  for (const player of accounts.slice(0, 4)) {
    await send(token, 'mint', [player, 1000n])
    await send(token, 'approve', [hub.address, 1000n], player)
    await send(hub, 'enterLobby', [1n, 1000n, '0x'], player)
  }
  const move = parseAbiParameters('uint8, uint8, bytes32[]')
  const act = (kind, seat, words) =>
    send(hub, 'submitLobbyAction', [1n, encodeAbiParameters(move, [kind, seat, words])], accounts[seat])
  await send(hub, 'startLobby', [1n, '0x'])
  await send(provider, 'deliver', [1n, worst[0]])
  for (const seat of [0, 1, 2]) {
    await act(RETIRE, seat, [])
    await act(SETTLE, seat, [worst[0]])
  }
  for (let round = 1; round <= 32; round++) {
    await act(COMMIT, 3, [worst[2 * round - 1]])
    await send(provider, 'deliver', [round + 1, worst[2 * round]])
  }
  settlementGas = Number((await act(SETTLE, 3, worst)).gasUsed)
  const won = await chain.client.readContract({ ...token, functionName: 'balanceOf', args: [accounts[3]] })
  expect(won).toBe(3920n)
})
afterAll(() => chain?.stop())

it('settles the dearest transcript that the search found, of 480 instructions, within its budget', async () => {
  const [, trail] = await chain.ask(
    'preview',
    fullStock,
    transcriptRoot({ ...worstSeat, hub: chain.hub.address }),
    worst,
  )
  expect([trail.length, trail.at(-1) >> 190n]).toEqual([481, 0n])
  console.log(`The dearest settlement that was found: ${settlementGas} gas`)
  expect(settlementGas).toBeLessThan(BUDGET)
})

it('would fit a transaction even if all 480 were the dearest instruction, each in a packet of its own', async () => {
  // Every bag is searched to its end, and each hero is one point short of the highest level.
  const hero = { xp: 64_515, health: 400, gold: 4095, points: 9, stats: [0, 0, 30, 0, 0], bag: [21, 22, 23, 24, 25] }
  const heroes = [1, 5, 9].flatMap((weapon) =>
    [undefined, [15, 1, 999], [13, 1, 20], [14, 1, 45]].map((beast) => ({ ...hero, worn: [weapon, 2, 3, 4], beast })),
  )
  const whileFighting = [
    [ATTACK, 24],
    [ATTACK, 26],
    [FLEE, 3],
    [EQUIP, 25],
  ]
  const atPeace = [
    [EXPLORE, 4],
    [UPGRADE, 2],
    [DROP, 25],
    [BUY, 229],
    [POTION, 31],
  ]
  let dearest = { gas: 0n }
  for (const one of heroes) {
    for (const instruction of one.beast ? whileFighting : atPeace) {
      const [run, packet] = [runOf(one), packetOf([instruction])]
      const [fold, gas] = await chain.ask(
        'dearest',
        fullStock,
        run,
        packet,
        { [EXPLORE]: 300, [ATTACK]: 40 }[instruction[0]] ?? 8,
      )
      if (gas > dearest.gas) dearest = { run, packet, fold, gas }
    }
  }
  const { run, packet, fold, gas } = dearest
  const instructionsGas = Number(await chain.ask('measure', fullStock, run, packet, fold, 480))

  // The rest of a settlement is what the real one cost beyond its packets: calldata, folds, the hub and the payout.
  const root = transcriptRoot(worstSeat)
  const [, trail] = await chain.ask('preview', fullStock, root, worst)
  let restGas = settlementGas
  for (let round = 0; round < 32; round++) {
    const folded = foldTranscript(root, worst.slice(0, 2 * round + 3))
    restGas -= Number(await chain.ask('measure', fullStock, trail[15 * round], worst[2 * round + 1], folded, 1))
  }
  console.log(`The bound: ${instructionsGas} + ${restGas} gas, from instruction 0x${packet.slice(-4)} at ${gas}`)
  expect(restGas).toBeGreaterThan(0)
  expect(instructionsGas + restGas).toBeGreaterThan(settlementGas)
  expect(instructionsGas + restGas).toBeLessThan(TRANSACTION_LIMIT)
})
