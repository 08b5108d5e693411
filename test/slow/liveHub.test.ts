import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { bones, bonesLegalMoves, jackpot, lobbyPhases } from '../../engine/index.js'
import { keyHash, subscribe } from '../admin/subscribe.js'
import { startTestChain } from '../support/chain.js'
import { createCli, graphql } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { createTournaments } from '../support/tournaments.js'

// One `potkeeper run` lives through all of these, in order.

let chain, database, cli, service, graphqlUrl, vrf
beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  const { rpcUrl: RPC_URL, hub: HUB_ADDRESS, keeperKey } = chain
  cli = createCli({ RPC_URL, HUB_ADDRESS, DATABASE_URL: database.url, POLL_INTERVAL_MS: '50' })
  service = cli.start(['run'], { KEEPER_PRIVATE_KEY: keeperKey, REDIS_URL: process.env.TEST_REDIS_URL })
  graphqlUrl = `${await service.url()}/graphql`
  vrf = await subscribe(chain, chain.owner)
})
afterAll(async () => {
  await cli.close()
  await Promise.all([chain.stop(), database.stop()])
})

const startAdmin = (...args) => cli.start(['admin', ...args.map(String)], { OWNER_PRIVATE_KEY: devKey('owner') })
async function admin(...args) {
  const { code, stdout, stderr } = await startAdmin(...args, '--json').exited
  expect(code, stderr).toBe(0)
  return JSON.parse(stdout)
}
const vrfCommand = () => [
  'deploy-vrf',
  ...['--coordinator', vrf.coordinator, '--key-hash', keyHash, '--subscription', vrf.subscription],
  ...['--min-pot', `${chain.token}=2000`],
]
const deployVrf = (...args) => admin(...vrfCommand(), ...args)
const read = async (id, fields) => (await graphql(graphqlUrl, `{ lobby(id: "${id}") { ${fields} } }`)).lobby
const phaseOf = async (id) => lobbyPhases[(await chain.readHub('getLobby', id)).phase]
const start = (id) => chain.writeHub(chain.owner, 'startLobby', id, '0x')
const expectVerified = (id, phase) =>
  expect.poll(() => read(id, 'phase replay { status }')).toEqual({ phase, replay: { status: 'VERIFIED' } })

describe('a hub that is being kept', () => {
  it('takes a game whose deployment was interrupted, and has its lobbies indexed, replayed and kept', async () => {
    const contract = resolve('.cache/forge/out/Jackpot.sol/Jackpot.json')
    writeFileSync(
      cli.path('potkeeper.config.ts'),
      `export default ${JSON.stringify({ games: { raffle: { contract } } })}`,
    )
    const sent = (blockTag) => chain.client.getTransactionCount({ address: chain.owner, blockTag })
    const before = await sent('latest')
    await chain.client.setAutomine(false)
    // The first is killed with its deployment pending, and the second with its listing.
    for (const pending of [1, 2]) {
      const interrupted = startAdmin('add-game', 'Raffle')
      if (pending === 2) {
        await interrupted.waitFor(/Waiting for an earlier transaction/)
        await chain.client.mine({ blocks: 1 })
      }
      await expect.poll(() => sent('pending')).toBe(before + pending)
      await interrupted.stop('SIGKILL')
    }
    await chain.client.mine({ blocks: 1 })
    await chain.client.setAutomine(true)
    const { address: game, status } = await admin('add-game', 'raffle')
    expect([status, await sent('pending')]).toEqual(['UNCHANGED', before + 2])

    const { timestamp } = await chain.client.getBlock()
    const window = { opensAt: timestamp, closesAt: timestamp + 600n, minimumStake: 1n, admin: chain.owner }
    const id = await chain.open(chain.owner, { game, config: jackpot.codecs.config.encode(window) })
    for (const player of chain.players) await chain.writeHub(player, 'enterLobby', id, 1000n, '0x')
    await chain.passTime(700)
    await expectVerified(id, 'RESOLVED')
  })

  it('moves to Chainlink VRF, on which a match is played out, while an open lobby keeps its provider', async () => {
    const [alice, bob] = chain.players
    // With both seats taken, the keeper might start it meanwhile.
    const earlier = await chain.seatBones({ turnSeconds: 60_000, seats: [alice] })
    const { address: provider, calls } = await deployVrf()
    await chain.writeHub(bob, 'enterLobby', earlier, 1000n, '0x')
    expect(calls.map(({ to }) => to)).toEqual([vrf.coordinator, chain.hub])
    await start(earlier)
    await expectVerified(earlier, 'WAITING_PLAYER_ACTION')
    expect(await vrf.answerAll()).toBe(0)

    const id = await chain.seatBones({ turnSeconds: 60_000 })
    expect((await chain.readHub('getLobbyProvider', id)).toLowerCase()).toBe(provider)
    await start(id)
    for (let phase = await phaseOf(id); phase !== 'RESOLVED'; phase = await phaseOf(id)) {
      const state = bones.codecs.state.decode((await chain.readHub('getLobby', id)).gameState)
      const [move] = bonesLegalMoves({ phase, state })
      if (move) await chain.writeHub(state.players[state.turn], 'submitLobbyAction', id, bones.codecs.move.encode(move))
      else await vrf.answerAll()
    }
    await expectVerified(id, 'RESOLVED')
    expect(await vrf.answerAll()).toBeGreaterThan(17)
  })

  it('has the keeper deliver a word whose callback ran out of gas', async () => {
    await deployVrf('--callback-gas', '100,000')
    const id = await chain.seatBones({ turnSeconds: 60_000 })
    await start(id)
    await expectVerified(id, 'WAITING_RANDOMNESS')
    await vrf.answerAll()
    await expectVerified(id, 'WAITING_PLAYER_ACTION')
    const duties = () => database.db.selectFrom('duties').select(['kind', 'status']).where('lobbyId', '=', id).execute()
    await expect.poll(duties).toEqual([{ kind: 'deliver', status: 'DONE' }])
  })

  it('has a pot that is too small for the subscription refunded after the hour', async () => {
    const asked = await vrf.answerAll()
    const id = await chain.seatBones({ stake: 999n })
    await start(id)
    await chain.passTime(3601)
    await expect
      .poll(() => read(id, 'phase refunds { totalCount }'))
      .toEqual({ phase: 'CANCELLED', refunds: { totalCount: 2 } })
    expect(await vrf.answerAll()).toBe(asked)
    expect(service.output.stderr).not.toContain('RANDOMNESS_KEY')
  })

  it('is shown from the database and the newest blocks, as from the chain alone', async () => {
    await chain.client.mine({ blocks: 100 })
    const finalized = () => database.db.selectFrom('chain').select('finalizedBlock').executeTakeFirstOrThrow()
    await expect.poll(async () => (await finalized()).finalizedBlock).toBeGreaterThan(50n)
    await admin('list-operator', chain.players[0])
    const [stored, alone] = await Promise.all([{}, { DATABASE_URL: '' }].map((env) => cli.run(['admin', 'show'], env)))
    expect(stored).toEqual(alone)
    for (const line of [/^Game +\w+ jackpot@1$/m, /^Operator +0x/m, /^Provider .* LINK left$/m, /^Earned +0x/m]) {
      expect(stored.stdout).toMatch(line)
    }
  })

  it('warns of a least pot only while tournaments hold that token', async () => {
    const warns = async () => {
      const { code, stdout, stderr } = await startAdmin(...vrfCommand()).exited
      return [code, /go to the better seed/.test(stdout + stderr)]
    }
    expect(await warns()).toEqual([0, false])
    const cup = createTournaments(chain)
    await cup.join(await cup.create(), chain.players[0])
    expect(await warns()).toEqual([0, true])
  })
})
