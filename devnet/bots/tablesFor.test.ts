import { expect, it, onTestFinished, vi } from 'vitest'
import { decodeHubEvent, delve, encodePacket, lobbyPhases, rps, tableCodec } from '../../engine/index.js'
import { startTestChain } from '../../test/support/chain.js'
import { runBots } from './runBots.js'
import { tablesFor } from './tablesFor.js'

it("leaves out a built-in game's tables if the config has a contract of that name", () => {
  const enginesAt = (games) => tablesFor(games).flatMap(({ game, engine }) => (game === 'delve' ? engine : []))
  expect(enginesAt([{ name: 'delve', engine: delve }])).toEqual([delve, delve])
  expect(new Set(enginesAt([{ name: 'delve', engine: rps, contract: 'Mine.sol' }]))).toEqual(new Set([rps]))
})

it("plays a config's transcript game from the log, through a restart, and settles each run that has ended", async () => {
  const chain = await startTestChain({ allGames: true })
  onTestFinished(chain.stop)
  const surrender = encodePacket([{ opcode: 9, operand: 0 }])
  const legalMoves = (ctx, reader) =>
    delve
      .legalMoves(ctx, reader)
      .map((move) => (move.kind === 'COMMIT' && ctx.state.round === 2 ? { ...move, packet: surrender } : move))
  const engine = { ...delve, legalMoves }
  const [plays, stalls] = tablesFor([{ name: 'maze', engine, contract: 'Maze.sol' }]).filter(
    ({ game }) => game === 'maze',
  )
  expect(stalls.silent).toBe('all')

  const warn = vi.fn()
  const log = { debug() {}, warn, child: () => log }
  const readPhase = async () => lobbyPhases[(await chain.readHub('getLobby', 1n)).phase]
  /** New bots, which remember nothing, play until the first lobby is in this phase. */
  async function playUntil(phase) {
    const stop = new AbortController()
    const running = runBots({
      ...chain,
      games: { maze: chain.games.delve },
      scripts: [plays],
      signal: stop.signal,
      log,
    })
    try {
      await expect.poll(readPhase).toBe(phase)
    } finally {
      stop.abort()
      await running
    }
  }

  for (let round = 0; round <= 2; round++) {
    await playUntil('WAITING_RANDOMNESS')
    const request = (await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: '0x0' }])).at(-1)
    await chain.deliver({ events: [decodeHubEvent(request)], blockHash: request.blockHash })
  }
  await playUntil('RESOLVED')

  const { seats, results } = tableCodec.decode((await chain.readHub('getLobby', 1n)).gameState)
  expect(seats.map(({ status }) => status)).toEqual(Array(4).fill('SETTLED'))
  for (const result of results) expect(delve.transcript.unpack(result).xp).toBeGreaterThan(0)
  expect(warn).not.toHaveBeenCalled()
})
