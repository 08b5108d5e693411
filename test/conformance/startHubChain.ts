import { zeroAddress } from 'viem'
import {
  bonesBytecode,
  delveBytecode,
  jackpotBytecode,
  poseidonBytecode,
  pushflipBytecode,
  rpsBytecode,
} from '../../devnet/generated/bytecode.js'
import { startTestChain } from '../support/chain.js'
import { pushflipParties, pushflipWithAnyProof } from './pushflipParties.mjs'

/** What each of the cast is given of the token. */
export const PURSE = 2n ** 200n

/** A test chain on which the suite's cast can play each built-in game, listed under its rules id. */
export async function startHubChain() {
  const chain = await startTestChain()
  const games = {}
  const deploy = async (data) => (await chain.transact(chain.owner, { data })).contractAddress
  const pushflip = await pushflipWithAnyProof({ poseidonBytecode, pushflipBytecode }, deploy)
  const bytecodes = { bones: bonesBytecode, rps: rpsBytecode, jackpot: jackpotBytecode, delve: delveBytecode, pushflip }
  for (const [rulesId, data] of Object.entries(bytecodes)) {
    games[rulesId] = await deploy(data)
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
