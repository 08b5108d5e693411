import { pino } from 'pino'
import { numberToHex, parseEther, parseGwei, zeroAddress } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { connect } from '../../db/connect.js'
import { devKey } from '../../devnet/devKeys.js'
import * as bytecodes from '../../devnet/generated/bytecode.js'
import { pushflipWithAnyProof } from '../conformance/pushflipParties.mjs'
import { startTestChain } from '../support/chain.js'
import { createBook } from './createBook.js'
import { startServers } from './startServers.js'

export const BASE_FEE = parseGwei('1')
export const GAS_MONEY = parseEther('1000')
export const BANKROLL = 10n ** 24n
const PLAYERS = 12
/** Above any spike, and ahead of the keeper in a block: whoever races it wins. */
const strangersFees = {
  maxFeePerGas: numberToHex(parseGwei('5000')),
  maxPriorityFeePerGas: numberToHex(parseGwei('999')),
}

const addressOf = (key) => privateKeyToAddress(key).toLowerCase()

/** A hub with every built-in game, on a chain that mines only when told to, and an empty database. Any proof holds. */
export async function startWorld() {
  const args = ['--gas-limit', '60000000']
  const [chain, servers] = await Promise.all([startTestChain({ allGames: true, args }), startServers()])
  const { rpc, client } = chain
  const db = connect(servers.databaseUrl, pino({ level: 'silent' }))

  const keys = [chain.keeperKey, devKey('keeper.2'), devKey('keeper.3')]
  const players = Array.from({ length: PLAYERS }, (_, index) => addressOf(devKey(`chaos.${index}`)))
  const rival = addressOf(devKey('rival'))
  for (const player of [...players, rival]) await chain.equip(player, chain.token, BANKROLL)
  for (const key of keys) await client.setBalance({ address: addressOf(key), value: GAS_MONEY })
  const create = async (data) => (await chain.transact(chain.owner, { data })).contractAddress
  chain.games.pushflip = await create(await pushflipWithAnyProof(bytecodes, create))
  await chain.writeHub(chain.owner, 'setGame', chain.games.pushflip, true, zeroAddress)
  const silentProvider = await chain.deployMock('InstantRandomness')
  await client.setAutomine(false)
  const book = createBook(chain)
  await book.update()

  const world = {
    chain,
    db,
    databaseUrl: servers.databaseUrl,
    book,
    keys,
    keepers: keys.map(addressOf),
    players,
    rival,
    /** It takes requests, and nobody answers them. */
    silentProvider,
    /** Of each block from the next but one. */
    baseFee: BASE_FEE,
    /** Puts a call in the pool, unsimulated. */
    send: (from, data, to = chain.hub) =>
      rpc.request('eth_sendTransaction', [{ from, to, data, gas: '0x100000', ...strangersFees }]),
    /** Mines a block, at `timestamp` if one is given, and brings the book up to it. */
    async mine(timestamp) {
      await rpc.request('evm_mine', timestamp ? [{ timestamp: Number(timestamp) }] : [])
      await client.setNextBlockBaseFeePerGas({ baseFeePerGas: world.baseFee })
      await book.update()
    },
    /** The keeper's transactions in the node's pool, whether or not they can be mined. */
    async readPool() {
      const { pending, queued } = await rpc.request('txpool_content')
      const all = [pending, queued].flatMap(Object.values).flatMap(Object.values)
      return all.filter(({ from }) => world.keepers.includes(from))
    },
    async stop() {
      await db.destroy()
      await Promise.all([chain.stop(), servers.stop()])
    },
  }
  return world
}
