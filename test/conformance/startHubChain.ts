import { zeroAddress } from 'viem'
import * as generated from '../../devnet/generated/bytecode.js'
import { startTestChain } from '../support/chain.js'
import { pushflipParties, pushflipWithAnyProof } from './pushflipParties.mjs'

/** What each of the cast is given of the token. */
export const PURSE = 2n ** 200n

/** A test chain on which the suite's cast can play each built-in game, listed under its rules id. */
export async function startHubChain() {
  const chain = await startTestChain()
  const games = {}
  const deploy = async (data) => (await chain.transact(chain.owner, { data })).contractAddress
  for (const rulesId of ['bones', 'rps', 'jackpot', 'delve', 'pushflip']) {
    const isDealt = rulesId === 'pushflip'
    games[rulesId] = await deploy(
      isDealt ? await pushflipWithAnyProof(generated, deploy) : generated[`${rulesId}Bytecode`],
    )
    await chain.writeHub(chain.owner, 'setGame', games[rulesId], true, zeroAddress)
  }
  const equipped = new Set()

  return {
    ...chain,
    games,
    async equipOnce(addresses) {
      for (const address of addresses) {
        if (!equipped.has(address)) await chain.equip(address, chain.token, PURSE)
        equipped.add(address)
      }
    },
    /** Where the next match is played. It opens at a round time, well after the last block. */
    async venueFor(engine) {
      const [{ timestamp }, lobbyCount] = await Promise.all([chain.client.getBlock(), chain.readHub('lobbyCount')])
      const openedAt = (timestamp / 10n ** 6n + 2n) * 10n ** 6n
      const parties = engine.descriptor.rulesId === 'pushflip' ? pushflipParties : undefined
      return { engine, parties, hub: chain.hub, token: chain.token, lobbyId: lobbyCount + 1n, feeBps: 200, openedAt }
    },
  }
}
