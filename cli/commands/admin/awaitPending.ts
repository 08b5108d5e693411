import { setTimeout as sleep } from 'node:timers/promises'
import type { Address } from 'viem'
import type { Rpc } from '../../../chain/createRpc.js'
import { nextNonce } from '../../../chain/transact.js'
import { MINING_TIMEOUT_MS } from '../../../devnet/createDeployer.js'
import type { Context } from '../../runCommand.js'

/** An interrupted command may have left a transaction on its way. The hub is read once that is mined. */
export async function awaitPending({ log, signal }: Context, rpc: Rpc, signer: Address): Promise<void> {
  const sent = await nextNonce(rpc, signer)
  const isMined = async (): Promise<boolean> => (await nextNonce(rpc, signer, 'latest')) >= sent
  if (await isMined()) return
  log.info(`Waiting for an earlier transaction of ${signer}`)
  for (const deadline = Date.now() + MINING_TIMEOUT_MS; !(await isMined()); await sleep(500, undefined, { signal })) {
    if (Date.now() > deadline)
      throw new Error(`An earlier transaction of ${signer} is still pending. Replace it first.`)
  }
}
