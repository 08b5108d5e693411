import { LRUCache } from 'lru-cache'
import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import { addressOf } from '../../chain/addresses.js'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { createProver } from '../../circuits/createProver.js'
import type { DeckKeys } from '../../circuits/deckKeys.js'
import { shuffleDeck } from '../../circuits/shuffle.js'
import { dealBinding, type PushflipMove, pushflip, pushflipAbi, pushflipEntryCodec } from '../../engine/index.js'
import type { Agent, Step, Table } from '../agent/agent.js'
import { type AgentOptions, runAgent } from '../agent/runAgent.js'
import { createSeeds } from './createSeeds.js'
import type { DealerPolicy } from './dealerPolicy.js'
import { dealerStep } from './dealerStep.js'
import { judgeTable, whyOverOpenBonds } from './judgeTable.js'

export type DealerOptions = AgentOptions & {
  policy: DealerPolicy
  deckKeys: DeckKeys
  onProof?(seconds: number): void
}

/** Ten deals, each with a seed, a proof and 44 reveals. */
const MOST_GAS = 10n * (250_000n + 500_000n + 44n * 250_000n)
const DEALS_KEPT = 1024
const GAMES_KEPT = 256
const ASK_GAME_AGAIN_MS = 60_000

/** Returns what tells whether a game verifies with these keys. */
function createKeyCheck(rpc: Rpc, { words }: DeckKeys): (game: Address) => Promise<boolean> {
  const known = new LRUCache<Address, boolean>({ max: GAMES_KEPT, ttl: ASK_GAME_AGAIN_MS })
  const call = { abi: pushflipAbi, functionName: 'verificationKey' } as const
  return async (game) => {
    const remembered = known.get(game)
    if (remembered !== undefined) return remembered
    const data = await callView(rpc, { to: game, data: encodeFunctionData(call) }, 'latest')
    const isOurs =
      data?.length === 2 + 64 * words.length && decodeFunctionResult({ ...call, data }).join() === words.join()
    known.set(game, isOurs)
    return isOurs
  }
}

/** One worker of a dealer, until `signal` aborts. Seeds and decks stay in this function, and in memory. */
export async function runDealer(options: DealerOptions, signal: AbortSignal): Promise<void> {
  const { chainId, hub, key, policy, deckKeys, onProof } = options
  const address = addressOf(key)
  const [seeds, prover, hasOurKey] = [
    createSeeds(key, options),
    createProver(deckKeys),
    createKeyCheck(options.rpc, deckKeys),
  ]
  const decks = new LRUCache<string, ReturnType<typeof shuffleDeck>>({ max: DEALS_KEPT })
  const proofs = new LRUCache<string, PushflipMove>({ max: DEALS_KEPT })

  async function moveFor({ lobby, state }: Table, { kind }: Step, signal: AbortSignal): Promise<PushflipMove> {
    const deal = { lobbyId: lobby.id, deal: state.deal }
    if (kind === 'SEED') return { kind, ...seeds.fresh(deal) }
    const binding = dealBinding({ chainId, hub, ...deal })
    const name = [state.seedHash, state.entropy, binding].join()
    const inputs = () => ({ seed: seeds.recover(deal, state), entropy: state.entropy, binding })

    async function prove(): Promise<PushflipMove> {
      const startedAt = performance.now()
      const { link, proof } = await prover.prove(inputs(), signal)
      onProof?.((performance.now() - startedAt) / 1000)
      return { kind: 'DECK', link, proof }
    }
    if (kind === 'DECK') {
      const move = proofs.get(name) ?? (await prove())
      proofs.set(name, move)
      return move
    }

    const deck = decks.get(name) ?? shuffleDeck(inputs())
    decks.set(name, deck)
    const index = deck.links.indexOf(state.link)
    const [card, nextLink] = [deck.cards[index], deck.links[index + 1]]
    if (card === undefined || nextLink === undefined) throw new Error("Its link is not in this dealer's deck")
    return { kind: 'REVEAL', card, nextLink }
  }

  const dealer: Agent = {
    role: 'DEALER',
    address,
    policy,
    mostGas: MOST_GAS,
    entryData: pushflipEntryCodec.encode({ kind: 'BOND' }),
    stakeIn: ({ config, state }) => (config.dealer === address ? state.bond : 0n),
    async judge(table) {
      const judgement = judgeTable(policy, address, table)
      if (!judgement || 'reason' in judgement || (await hasOurKey(table.game))) return judgement
      return { reason: `The game ${table.game} verifies with another key than that of its DECK_KEYS` }
    },
    whyFull: (wanted, open) => whyOverOpenBonds(policy, wanted, open),
    stepAt: (sight) => dealerStep(address, sight),
    actionFor: async (table, step, signal): Promise<Hex> =>
      step.kind === 'START' ? '0x' : pushflip.codecs.move.encode(await moveFor(table, step, signal)),
  }
  await runAgent(options, dealer, signal).finally(() => prover.close())
}
