import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { build } from 'esbuild'
import * as viem from 'viem'
import { defaultMarket } from '../../engine/games/delve/market.js'
import { delve, runTranscript, transcriptRoot, transcriptsFromEvents } from '../../engine/index.js'

/** Delve's engine, built from its own source with a beast's strike dealing one point more. */
export async function harderStrikes() {
  const path = resolve('engine/games/delve/fight.ts')
  const parts = readFileSync(path, 'utf8').split('hurt(hero, damage)')
  if (parts.length !== 2) throw new Error(`${path} no longer deals its damage in one place`)
  const change = (file) =>
    file.path === path ? { contents: parts.join('hurt(hero, damage + 1)'), loader: 'ts' } : undefined
  const { outputFiles } = await build({
    entryPoints: ['engine/games/delve/delve.ts'],
    bundle: true,
    packages: 'external',
    format: 'cjs',
    write: false,
    plugins: [{ name: 'plant', setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, change) }],
  })
  const module = { exports: {} }
  const require = (name) => (name === 'viem' ? viem : createRequire(import.meta.url)(name))
  new Function('module', 'require', outputFiles[0].text)(module, require)
  return { ...module.exports.delve, descriptor: { ...delve.descriptor, build: 'harder' } }
}

/** A match of Delve for two on a test chain, past its opening randomness. */
export async function startDelve(chain, { rounds = 32 } = {}) {
  const config = { requiredStake: 1000n, clockSeconds: 3600, seats: 2, rounds, market: defaultMarket }
  const players = chain.players.slice(0, 2)
  const id = await chain.open(players[0], { game: chain.games.delve, config: delve.codecs.config.encode(config) })
  const events = []
  const noted = (receipt) => {
    events.push(...receipt.events)
    return receipt
  }
  for (const player of players) await chain.writeHub(player, 'enterLobby', id, 1000n, '0x')
  const deliver = async (request) => noted(await chain.deliver(request))
  await deliver(noted(await chain.writeHub(players[0], 'startLobby', id, '0x')))

  const send = async (seat, data) => noted(await chain.writeHub(players[seat], 'submitLobbyAction', id, data))
  const play = (move) => send(move.seat, delve.codecs.move.encode(move))
  const wordsOf = (seat) => transcriptsFromEvents(events, 2)[seat].words
  async function commit(packet) {
    await play({ kind: 'COMMIT', seat: 0, packet })
    return play({ kind: 'COMMIT', seat: 1, packet })
  }

  /** A seat's whole transcript in one go, apart from the replay, with each event at its place. */
  function runOf(seat, { transcript: rules } = delve) {
    const [told, root] = [[], transcriptRoot({ chainId: chain.chainId, hub: chain.hub, lobbyId: id, seat })]
    let waiting = []
    const { run, fold } = runTranscript(
      rules,
      { config, root, words: wordsOf(seat) },
      {
        emit: (kind, fields) => waiting.push({ kind, fields }),
        reached(_, place) {
          told.push(...waiting.map((event) => ({ seat, ...place, ...event })))
          waiting = []
        },
      },
    )
    return { run, fold, told, result: rules.pack(run) }
  }

  return {
    id,
    players,
    events,
    send,
    play,
    commit,
    deliver,
    wordsOf,
    runOf,
    round: async (packet) => deliver(await commit(packet)),
    async settle() {
      for (const seat of [0, 1]) await play({ kind: 'RETIRE', seat })
      for (const seat of [0, 1]) await play({ kind: 'SETTLE', seat, words: wordsOf(seat) })
    },
  }
}
