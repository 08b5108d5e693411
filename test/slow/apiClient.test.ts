import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { zeroHash } from 'viem'
import { expect, it, onTestFinished } from 'vitest'
import { startTestChain } from '../support/chain.js'
import { createCli, graphql } from '../support/cli.js'
import { images } from '../support/media.js'
import { seededRandom } from '../support/seededRandom.js'
import { addMocks } from '../support/traffic.js'

it('serves a client all that it needs to show a game and play it to the end', async () => {
  const chain = await startTestChain()
  const cli = createCli({ RPC_URL: chain.rpcUrl.replace('http', 'ws'), HUB_ADDRESS: chain.hub })
  onTestFinished(() => cli.close().finally(chain.stop))
  const mocks = await addMocks(chain)
  const id = await chain.seatBones()
  await chain.writeHub(chain.owner, 'startLobby', id, '0x')
  await mocks.answer(id, zeroHash)

  cpSync('media/bones', cli.path('art'), { recursive: true })
  writeFileSync(cli.path('art/icon/de.jpg'), images.png)
  writeFileSync(cli.path('potkeeper.config.ts'), "export default { games: { bones: { media: 'art' } } }")
  const refused = await cli.run(['run'])
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('icon/de.jpg: holds image/png') })
  expect(existsSync(cli.path('.potkeeper'))).toBe(false)

  writeFileSync(cli.path('art/icon/de.jpg'), images.jpeg)
  const url = await cli.start(['run', '--roles', 'indexer,api']).url()
  const read = async (fields) => (await graphql(`${url}/graphql`, `{ lobby(id: ${id}) { ${fields} } }`)).lobby
  async function caughtUp() {
    const step = Number((await chain.readHub('getLobby', id)).step)
    await expect.poll(() => read('step offering { id }'), { interval: 20 }).toEqual({ step, offering: { id: 'live' } })
    return read('phase seats seatsToAct outcome { ranking reason } settlement { winner }')
  }

  const random = seededRandom(1)
  let lobby = await caughtUp()
  for (; lobby.phase !== 'RESOLVED'; lobby = await caughtUp()) {
    const [seat] = lobby.seatsToAct
    const { move, data } = random.pick((await read(`legalMoves(seat: ${seat}) { move data }`)).legalMoves)
    await chain.writeHub(lobby.seats[seat], 'submitLobbyAction', id, data)
    if (move.kind === 'ROLL') await mocks.answer(id, random.word())
  }
  expect(lobby.outcome).toEqual({ reason: 'BOARD_FULL', ranking: [[lobby.settlement.winner], [expect.any(String)]] })

  const { game } = await read('game { engine { media { icon(locale: "de") { url } } } }')
  const icon = await fetch(new URL(game.engine.media.icon.url, url))
  expect([icon.headers.get('content-type'), Buffer.from(await icon.arrayBuffer())]).toEqual(['image/jpeg', images.jpeg])
})
