import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { tournamentParts } from '../devnet/tournamentsCode.js'
import { bindRules, pvpRulesAbi, replayEvent, tournamentDraw } from '../engine/index.js'
import { startTestChain } from './support/chain.js'
import { createTournaments } from './support/tournaments.js'

let chain, cup
beforeAll(async () => {
  chain = await startTestChain()
  cup = createTournaments(chain)
})
afterAll(() => chain?.stop())

async function startDraw(...players) {
  const id = await cup.create({ size: 2 })
  await cup.join(id, ...players)
  return { id, started: await cup.write(chain.owner, 'start', id) }
}

function replay(receipts, engine = tournamentDraw) {
  const stage = { chainId: chain.chainId, hub: chain.hub, rulesOf: () => bindRules(engine) }
  const divergences = []
  let match
  for (const { events, blockNumber, transactionHash } of receipts) {
    for (const event of events) {
      const step = replayEvent(stage, match, { position: event.seq + 1n, blockNumber, transactionHash, event })
      match = step.match
      divergences.push(...step.divergences)
    }
  }
  return { lobby: match.header, divergences }
}

describe("the engine of a tournament's draw", () => {
  it('is for the rules that the contract reports', async () => {
    const { draw: address } = tournamentParts(chain.tournaments)
    const { rulesId, rulesVersion } = tournamentDraw.descriptor
    expect(await chain.client.readContract({ address, abi: pvpRulesAbi, functionName: 'rules' })).toEqual([
      rulesId,
      rulesVersion,
    ])
  })

  it('replays a draw as the contract played it', async () => {
    const { id, started } = await startDraw(...chain.players.slice(0, 2))
    await chain.passTime(5)
    const receipts = [started, await chain.deliver(started)]
    const { lobby, divergences } = replay(receipts)
    expect([lobby.phase, divergences]).toEqual(['RESOLVED', []])
    expect(tournamentDraw.codecs.config.decode(lobby.config)).toEqual({ tournamentId: id })
    const [{ randomness }] = (await cup.write(chain.owner, 'seedPlayers', id)).tournamentEvents
    expect(tournamentDraw.codecs.state.decode(lobby.gameState).randomness).toBe(randomness)

    const applyRandomness = (ctx) => tournamentDraw.applyRandomness(ctx, `0x${'01'.repeat(32)}`)
    expect(replay(receipts, { ...tournamentDraw, applyRandomness }).divergences).not.toEqual([])
  })

  it('knows the second from which it may be cancelled', async () => {
    const { started } = await startDraw(...chain.players.slice(2))
    const { lobby } = replay([started])
    const ctx = { lobby, state: tournamentDraw.codecs.state.decode(lobby.gameState) }
    const { cancelAt } = tournamentDraw.openings(ctx)
    for (const timestamp of [cancelAt - 1n, cancelAt]) {
      await chain.client.setNextBlockTimestamp({ timestamp })
      await chain.client.mine({ blocks: 1 })
      const answers = [
        await chain.readHub('canCancel', lobby.id, chain.owner, '0x'),
        tournamentDraw.canCancel({ ...ctx, timestamp }),
      ]
      expect(answers).toEqual([timestamp === cancelAt, timestamp === cancelAt])
    }
    const cancelled = replay([started, await chain.writeHub(chain.owner, 'cancelLobby', lobby.id, '0x')])
    expect([cancelled.lobby.phase, cancelled.divergences]).toEqual(['CANCELLED', []])
  })
})
