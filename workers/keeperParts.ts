import type { Logger } from 'pino'
import type { Hex } from 'viem'
import { blsKey } from '../chain/blsKey.js'
import { viewAt } from '../chain/callView.js'
import type { Rpc } from '../chain/createRpc.js'
import { ownHub } from '../chain/hubAccess.js'
import type { HubIdentity } from '../db/bindDatabase.js'
import type { Db } from '../db/connect.js'
import type { GameEngine, HubAdapter } from '../engine/index.js'
import { createWarnOnce } from './createWarnOnce.js'
import type { Chooser } from './perform/chooseCall.js'
import { createRandomnessCaller } from './perform/createRandomnessCaller.js'
import type { Reviewer } from './plan/createReviewer.js'
import { type FullPolicy, withDefaults } from './policy/keeperPolicy.js'
import type { GamePolicy } from './policy/policyOf.js'
import { createL1Pricer, type L1Pricer } from './send/createL1Pricer.js'

export type KeeperBasics = HubIdentity & {
  db: Db
  rpc: Rpc
  keys: readonly Hex[]
  randomnessSecret: Hex
  engines: readonly GameEngine[]
  policy: Partial<FullPolicy>
  games?: readonly GamePolicy[]
  adapter?: HubAdapter | undefined
  log: Logger
}

/** What plans, simulates and prices duties, for the keeper and for its dry run. */
export function keeperParts(basics: KeeperBasics): Reviewer & Chooser & { l1FeeOf: L1Pricer } {
  const { db, rpc, chainId, hub, engines, games, adapter, log } = basics
  const warnOnce = createWarnOnce(log)
  return {
    db,
    rpc,
    hub,
    engines,
    games,
    policy: withDefaults(basics.policy, chainId),
    warnOnce,
    access: adapter ?? ownHub,
    view: viewAt(rpc, 'latest'),
    logsState: !adapter?.lacks?.includes('gameState'),
    randomness: createRandomnessCaller({ rpc, chainId, randomnessKey: blsKey(basics.randomnessSecret), warnOnce }),
    l1FeeOf: createL1Pricer(rpc, chainId),
  }
}
