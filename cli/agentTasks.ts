import type { Hex } from 'viem'
import { addressOf } from '../chain/addresses.js'
import { isLocalChain } from '../chain/isLocalChain.js'
import { loadDeckKeys } from '../circuits/deckKeys.js'
import type { Task } from '../db/runTogether.js'
import { SetupError } from '../engine/setupError.js'
import type { AgentOptions } from '../workers/agent/runAgent.js'
import { dealerPolicy } from '../workers/dealer/dealerPolicy.js'
import { housePolicy } from '../workers/house/housePolicy.js'
import type { Config } from './config/loadConfig.js'
import type { Metrics } from './metrics/createMetrics.js'
import type { Settings } from './readSettings.js'
import type { Context } from './runCommand.js'

const isEmpty = (list: object | undefined): boolean => list !== undefined && Object.keys(list).length === 0

function refuseSharedKeys({ KEEPER_PRIVATE_KEY = [], DEALER_PRIVATE_KEY, HOUSE_PRIVATE_KEY }: Settings): void {
  const named = [
    ...KEEPER_PRIVATE_KEY.map((key) => ['KEEPER_PRIVATE_KEY', key]),
    ['DEALER_PRIVATE_KEY', DEALER_PRIVATE_KEY],
    ['HOUSE_PRIVATE_KEY', HOUSE_PRIVATE_KEY],
  ]
  for (const [name, key] of named) {
    const [first] = named.find(([, other]) => other === key) ?? []
    if (key && first !== name) throw new SetupError(`${name} is also in ${first}. Give each a key of its own.`)
  }
}

/** Throws if the dealer or the House of these settings could not run, and warns of what would leave one idle. */
export function checkAgents({ settings, log }: Context, config: Config, chainId: number): void {
  const { DEALER_PRIVATE_KEY: dealerKey, HOUSE_PRIVATE_KEY: houseKey } = settings
  refuseSharedKeys(settings)
  if ((dealerKey || houseKey) && config.adapter)
    throw new SetupError(
      "The dealer and the House serve only Potkeeper's own hub. Unset their keys, or the config's `hub`.",
    )
  if (dealerKey && isEmpty(dealerPolicy(config.dealer, chainId).tokens))
    log.warn('The dealer bonds no table: the config has no limits in dealer.tokens')
  if (dealerKey && loadDeckKeys(settings.DECK_KEYS).isDevelopment && !isLocalChain(chainId))
    log.warn('The dealer proves with the development key, whose maker could forge proofs. Set DECK_KEYS.')
  const { tokens, dealers } = housePolicy(config.house, chainId)
  if (houseKey && (isEmpty(tokens) || isEmpty(dealers)))
    log.warn('The House takes no seat: the config needs both house.tokens and house.dealers')
}

/** The dealer and the House, where the settings have their keys. */
export function agentTasks(
  { context: { settings }, config, metrics }: { context: Context; config: Config; metrics: Metrics },
  shared: Omit<AgentOptions, 'key' | 'redisUrl' | 'leaseSeconds'>,
): Task[] {
  const { DEALER_PRIVATE_KEY: dealerKey, HOUSE_PRIVATE_KEY: houseKey, KEEPER_PRIVATE_KEY: keeperKeys = [] } = settings
  const options = { ...shared, redisUrl: settings.REDIS_URL, leaseSeconds: settings.LEASE_SECONDS }

  async function deal(key: Hex, signal: AbortSignal): Promise<void> {
    const { runDealer } = await import('../workers/dealer/runDealer.js')
    const [policy, deckKeys] = [dealerPolicy(config.dealer, shared.chainId), loadDeckKeys(settings.DECK_KEYS)]
    const onProof = (seconds: number): void => metrics.proofSeconds.observe(seconds)
    await runDealer({ ...options, key, policy, deckKeys, onProof }, signal)
  }

  async function play(key: Hex, signal: AbortSignal): Promise<void> {
    const { runHouse } = await import('../workers/house/runHouse.js')
    const ownAddresses = [...keeperKeys, ...(dealerKey ? [dealerKey] : [])].map(addressOf)
    await runHouse({ ...options, key, policy: housePolicy(config.house, shared.chainId), ownAddresses }, signal)
  }

  return [
    ...(dealerKey ? [(signal: AbortSignal) => deal(dealerKey, signal)] : []),
    ...(houseKey ? [(signal: AbortSignal) => play(houseKey, signal)] : []),
  ]
}
