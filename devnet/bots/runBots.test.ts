import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { bones, decodeHubEvent, encodeLivenessAction, foldLobby, isLive } from '../../engine/index.js'
import { startTestChain } from '../../test/support/chain.js'
import { runBots } from './runBots.js'
import { tableScripts } from './tableScripts.js'

// test/dev.test.ts watches the other games' tables, with the real keeper.
const scripts = tableScripts.filter(({ engine }) => engine === bones)

let chain
beforeAll(async () => {
  chain = await startTestChain({ args: ['--block-time', '1', '--mixed-mining'] })
})
afterAll(() => chain?.stop())

/** Stands in for the keeper: it delivers randomness and forfeits, and records what it saw. */
function createStandIn() {
  const lobbies = new Map()
  let fromBlock = 0n

  async function read(entry) {
    const event = decodeHubEvent(entry)
    fromBlock = BigInt(entry.blockNumber) + 1n
    if (!event.lobbyId) return
    const { header, steps = [] } = lobbies.get(event.lobbyId) ?? {}
    const folded = foldLobby(header, { event })
    lobbies.set(event.lobbyId, {
      header: folded.header,
      steps: folded.rows.step ? [...steps, folded.rows.step] : steps,
    })
    if (event.name === 'RandomnessRequested') await chain.deliver({ events: [event], blockHash: entry.blockHash })
  }

  async function unblock({ id, phase, config, gameState }, now) {
    const [wait] = bones.waits({
      phase,
      config: bones.codecs.config.decode(config),
      state: bones.codecs.state.decode(gameState),
    })
    if (wait && now > wait.forfeitAt)
      await chain.writeHub(chain.owner, 'submitLobbyAction', id, encodeLivenessAction('FORFEIT'))
  }

  async function run(signal) {
    while (!signal.aborted) {
      const filter = { address: chain.hub, fromBlock: `0x${fromBlock.toString(16)}` }
      const { number, timestamp } = await chain.client.getBlock()
      if (number >= fromBlock) {
        for (const entry of await chain.rpc.request('eth_getLogs', [filter])) await read(entry)
        for (const { header } of lobbies.values()) await unblock(header, timestamp)
      }
      await sleep(100)
    }
  }
  return { lobbies, run }
}

function outcomeOf({ header, steps }) {
  if (header.phase === 'CANCELLED') return header.held > 0n ? 'cancelled with a stake in' : 'cancelled empty'
  if (header.game === chain.games.bonesDrifted) {
    const [own, facing] = bones.codecs.state.decode(header.gameState).boards
    if (own.some((column, index) => column.some((die) => facing[index].includes(die)))) return 'drifted'
  }
  return isLive(header.phase) ? 'live' : (steps.at(-1).livenessAction ?? 'played out')
}

it('brings about every kind of match, and resumes its lobbies after a restart', async () => {
  const standIn = createStandIn()
  const warn = vi.fn()
  const botLog = { debug() {}, warn, child: () => botLog }
  const [first, second] = [new AbortController(), new AbortController()]
  const start = ({ signal }) => runBots({ ...chain, scripts, signal, log: botLog })
  const running = [standIn.run(second.signal)]
  try {
    const firstRun = start(first)
    const underWay = () => [...standIn.lobbies.values()].filter(({ steps }) => steps.length > 1)
    await expect.poll(() => standIn.lobbies.size === scripts.length && underWay().length >= 3).toBe(true)
    first.abort()
    await firstRun
    const cutShort = [...standIn.lobbies.keys()]

    running.push(start(second))
    const firstOutcomes = () => cutShort.map((id) => outcomeOf(standIn.lobbies.get(id))).sort()
    await expect
      .poll(firstOutcomes, { timeout: 170_000 })
      .toEqual(['FORFEIT', 'RESIGN', 'cancelled with a stake in', 'drifted', 'played out'])
    expect(warn).not.toHaveBeenCalled()
  } finally {
    first.abort()
    second.abort()
    await Promise.all(running)
  }
})

it('has the tables of a rota take turns, after its delay', async () => {
  const botLog = { debug() {}, warn: vi.fn(), child: () => botLog }
  const cancels = scripts.find(({ cancels }) => cancels)
  const rota = { firstDelayMs: 0, firstRestMs: 1 }
  const tables = [
    { ...cancels, name: 'first', stake: 1n, rota },
    { ...cancels, name: 'late', stake: 9n, rota: { ...rota, firstDelayMs: 3_600_000 } },
    { ...cancels, name: 'second', stake: 2n, rota },
  ]
  const readEvents = async () =>
    (await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: '0x0' }])).map(decodeHubEvent)
  const earlierHosts = new Set((await readEvents()).map(({ opener }) => opener))
  async function history() {
    const events = await readEvents()
    // The last test's bots may have had a transaction on its way.
    const opened = events.filter(({ name, opener }) => name === 'LobbyOpened' && !earlierHosts.has(opener))
    const ours = events.filter((event) => opened.some(({ lobbyId }) => lobbyId === event.lobbyId))
    return ours.slice(0, 9).map(({ name, amount }) => (amount ? amount / 10n ** 18n : name))
  }
  const stop = new AbortController()
  const running = runBots({ ...chain, scripts: tables, signal: stop.signal, log: botLog })
  try {
    await expect.poll(history).toEqual([1n, 2n, 1n].flatMap((stake) => ['LobbyOpened', stake, 'LobbyCancelled']))
  } finally {
    stop.abort()
    await running
  }
})

it('names a table whose engine throws, and one whose contract refuses what its engine allows', async () => {
  const warn = vi.fn()
  const botLog = { debug() {}, warn, child: () => botLog }
  const table = (name, faults) => ({ ...scripts[0], name, engine: { ...bones, ...faults } })
  const wrong = [
    table('throws', { enter: () => JSON.parse('{') }),
    table('lenient', { entryStake: () => 1n, enter: () => ({ ok: true }) }),
  ]
  const stop = new AbortController()
  const running = runBots({ ...chain, scripts: wrong, signal: stop.signal, log: botLog })
  try {
    await expect
      .poll(() => warn.mock.calls.flat())
      .toEqual(
        expect.arrayContaining([
          expect.stringMatching(/the throws table will try again: .*JSON/),
          expect.stringMatching(/the lenient table will try again: Lobby \d+ refuses what the engine allows/),
        ]),
      )
  } finally {
    stop.abort()
    await running
  }
})
