import { sql } from 'kysely'
import { encodeFunctionData, parseGwei } from 'viem'
import { describe, expect, it, onTestFinished } from 'vitest'
import { BATCHER_ADDRESS, batcherAbi } from '../../chain/batcher.js'
import { migrate } from '../../db/migrate.js'
import { pvpHubAbi as abi } from '../../engine/index.js'
import { judge } from '../chaos/judge.js'
import { modes, runChaos } from '../chaos/runChaos.js'
import { startWorld } from '../chaos/startWorld.js'

/** Seven fates for each game. */
const LOBBIES = 35

describe('through kills, flushes, drops and fee spikes, every lobby ends and every player is paid', () => {
  it.each([
    ['with reorgs, a rival, and players who come back', 'rivalled'],
    ['and a keeper that is alone has no call fail, and none mined twice', 'alone'],
  ])('%s', { timeout: 400_000 }, async (_, mode) => {
    const { findings, evidence, faults, duties, mined } = await runChaos({ seed: 1, lobbies: LOBBIES, mode })
    const help = `See ${evidence}, and repeat it with: npm run chaos -- --lobbies ${LOBBIES} --mode ${mode}`
    expect(findings, help).toEqual([])
    expect(Object.keys(faults)).toEqual(modes[mode].faults)
    expect(duties.settle).toBeGreaterThan(0)
    expect(mined.batches).toBeGreaterThan(0)
  })
})

describe('the judge', () => {
  it('finds each fault of a keeper that is played by hand', async () => {
    const world = await startWorld()
    onTestFinished(world.stop)
    const { chain, db, keepers, players } = world
    const [keeper] = keepers
    await migrate(db)
    await chain.client.setAutomine(true)
    const found = async () => [...new Set((await judge(world, { isAlone: true })).findings.map(({ check }) => check))]
    expect(await found()).toEqual([])

    const lobbyId = await chain.seatBones({ seats: players.slice(0, 2) })
    await chain.writeHub(players[0], 'startLobby', lobbyId, '0x')
    expect(await found()).toEqual(['ended', 'hub'])

    await chain.passTime(3600)
    await chain.writeHub(keeper, 'cancelLobby', lobbyId, '0x')
    expect(await found()).toEqual(['lastResort', 'ended', 'owed', 'hub', 'cost', 'budget'])

    const refund = (player) => encodeFunctionData({ abi, functionName: 'claimRefund', args: [lobbyId, player] })
    const calls = [0, 1, 1].map((seat) => ({ target: chain.hub, gas: 300_000, data: refund(players[seat]) }))
    await chain.write(keeper, BATCHER_ADDRESS, batcherAbi, 'run', [calls])
    expect(await found()).toEqual(['lastResort', 'cost', 'budget', 'failed', 'twice'])

    await chain.client.sendTransaction({
      account: keeper,
      to: keeper,
      nonce: 3,
      gas: 21_000n,
      gasPrice: parseGwei('9'),
    })
    await sql`
      insert into keeper_transactions (sender, nonce, status, calls, is_payment, gas, reserved)
      values (${keeper}, 3, 'PENDING', '[]', false, 21000, 0)`.execute(db)
    expect(await found()).toEqual(['lastResort', 'pool', 'gap', 'cost', 'budget', 'failed', 'twice'])
  })
})
