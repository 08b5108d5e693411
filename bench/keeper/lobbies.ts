import { readFileSync } from 'node:fs'
import { type Address, encodeFunctionData, type Hex, zeroHash } from 'viem'
import { pvpHubAbi as abi, bones, type GameEngine, jackpot } from '../../engine/index.js'
import type { Call, Chain } from './startChain.js'

// The calls that set lobbies up. Lobby `id` seats the players `2 * id` and `2 * id + 1`.

export const STAKE = 10n ** 18n
const BACKERS_A_CALL = 250
const GAS_A_BACKER = 500_000

export const seatOf = (chain: Chain, id: bigint, seat: number): Address => chain.player(2 * Number(id) + seat)

export function open<Config>(chain: Chain, engine: GameEngine<Config>, config: Config): Call {
  const game = chain.games[engine.descriptor.rulesId] as Address
  const args = [game, chain.token, engine.codecs.config.encode(config), '0x', []] as const
  return { from: chain.owner, data: encodeFunctionData({ abi, functionName: 'openLobby', args }) }
}

export const enter = (chain: Chain, id: bigint, seat: number): Call => ({
  from: seatOf(chain, id, seat),
  data: encodeFunctionData({ abi, functionName: 'enterLobby', args: [id, STAKE, '0x'] }),
})

export const byOpener = (chain: Chain, functionName: 'startLobby' | 'cancelLobby', id: bigint): Call => ({
  from: chain.owner,
  data: encodeFunctionData({ abi, functionName, args: [id, '0x'] }),
})

/** Answers the last block's requests as the provider, which so chooses the dice. */
export function answerRequests({ book, provider }: Chain, randomness: Hex): Call[] {
  return book.entries.flatMap(({ event, blockNumber }) => {
    if (event.name !== 'RandomnessRequested' || blockNumber !== book.head.number) return []
    const data = encodeFunctionData({ abi, functionName: 'fulfillRandomness', args: [event.requestId, randomness] })
    return [{ from: provider, data }]
  })
}

/** Mines openings, and returns the lobbies' ids. */
export async function openAll(chain: Chain, openings: readonly Call[]): Promise<bigint[]> {
  const before = chain.book.matches.size
  await chain.mine(openings)
  return openings.map((_, index) => BigInt(before + index + 1))
}

/** Bones matches in which seat 0 is to roll first. */
export async function startBones(chain: Chain, count: number, turnSeconds: number): Promise<bigint[]> {
  const ids = await openAll(chain, Array(count).fill(open(chain, bones, { requiredStake: STAKE, turnSeconds })))
  for (const seat of [0, 1]) await chain.mine(ids.map((id) => enter(chain, id, seat)))
  await chain.mine(ids.map((id) => byOpener(chain, 'startLobby', id)))
  await chain.mine(answerRequests(chain, zeroHash))
  return ids
}

/** A jackpot that its opener may cancel, with a stake from each of `count` accounts that are left with `kept` tokens. */
export async function fillJackpot(chain: Chain, count: number, kept: bigint): Promise<bigint> {
  const { owner, hub, token, book } = chain
  const backers = JSON.parse(readFileSync('.cache/forge/out/Backers.sol/Backers.json', 'utf8'))
  const [created] = await chain.mine([{ from: owner, to: null, data: backers.bytecode.object }])
  const opensAt = book.head.timestamp
  const config = { opensAt, closesAt: opensAt + 86_400n, minimumStake: STAKE, admin: owner }
  const [id = 0n] = await openAll(chain, [open(chain, jackpot, config)])
  for (let left = count; left > 0; left -= BACKERS_A_CALL) {
    const some = Math.min(left, BACKERS_A_CALL)
    const data = encodeFunctionData({
      abi: backers.abi,
      functionName: 'enter',
      args: [hub, token, id, some, STAKE, kept],
    })
    await chain.mine([{ from: owner, to: created?.contractAddress, data, gas: (some + 1) * GAS_A_BACKER }])
  }
  return id
}
