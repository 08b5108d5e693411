import { decodeEventLog, maxUint256 } from 'viem'
import { bones, bonesLegalMoves, devTokenAbi } from '../../engine/index.js'
import { bonesConfig } from '../support/chain.js'
import { abi, parlour } from './parlour.js'

/** A new ParlourHub on a test chain, at which its players may stake. */
export async function openParlour(chain) {
  const hub = await chain.deployMock('ParlourHub', [chain.token])
  const startBlock = await chain.client.getBlockNumber()
  for (const player of chain.players) await chain.write(player, chain.token, devTokenAbi, 'approve', [hub, maxUint256])
  const send = (from, functionName, ...args) => chain.write(from, hub, abi, functionName, args)
  const call = async (data) => (await chain.client.call({ to: hub, data })).data
  const read = (table) => parlour.readLobby(call, table)

  return {
    hub,
    startBlock,
    send,
    read,
    /** A table with its seats taken, and not started. */
    async seat({ game = chain.games.bones, config = bonesConfig(1000n, 100), seats = chain.players.slice(0, 2) } = {}) {
      const { transactionHash: hash } = await send(seats[0], 'createTable', game, config)
      const [created] = (await chain.client.getTransactionReceipt({ hash })).logs
      const table = BigInt(decodeEventLog({ abi, ...created }).args.table)
      for (const player of seats) await send(player, 'sit', table, 1000n)
      return table
    },
    /** Plays the first legal move of a Bones table until it ends, or up to a move that `stopsAfter` picks. Gives its step. */
    async playBones(table, stopsAfter = () => false) {
      await send(chain.owner, 'play', table, '0x')
      for (let step = 2; ; ) {
        const { phase, gameState } = await read(table)
        const state = bones.codecs.state.decode(gameState)
        const [move] = bonesLegalMoves({ phase, state })
        if (!move) return step
        await send(state.players[state.turn], 'play', table, bones.codecs.move.encode(move))
        step += move.kind === 'ROLL' ? 2 : 1
        if (stopsAfter(state, move)) return step
      }
    },
  }
}
