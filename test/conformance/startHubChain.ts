import { zeroAddress } from 'viem'
import { bonesBytecode, delveBytecode, jackpotBytecode, rpsBytecode } from '../../devnet/generated/bytecode.js'
import { startTestChain } from '../support/chain.js'

/** What each of the cast is given of the token. */
export const PURSE = 2n ** 200n

/** A test chain on which the suite's cast can play each built-in game, listed under its rules id. */
export async function startHubChain() {
  const chain = await startTestChain()
  const games = {}
  const bytecodes = { bones: bonesBytecode, rps: rpsBytecode, jackpot: jackpotBytecode, delve: delveBytecode }
  for (const [rulesId, data] of Object.entries(bytecodes)) {
    games[rulesId] = (await chain.transact(chain.owner, { data })).contractAddress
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
      return { engine, hub: chain.hub, token: chain.token, lobbyId: lobbyCount + 1n, feeBps: 200, openedAt }
    },
  }
}
