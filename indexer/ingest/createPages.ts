import type { Logger } from 'pino'
import type { Address } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { type ChainLog, parseLogs } from './chainLog.js'
import type { Gateway } from './gatewayLogs.js'
import { type LogPages, type RpcLogs, rpcLogs } from './rpcLogs.js'

/** Where each contract's logs come from. Each has ranges of its own, as one may be dense where the other is sparse. */
export type Pages = { of(contract: Address): LogPages; distrustGateway(): void; suspectCap(): void }

export async function createPages(rpc: Rpc, url: string | undefined, log: Logger): Promise<Pages> {
  const gateways = url ? { url, open: (await import('./gatewayLogs.js')).gatewayLogs } : undefined
  const sources = new Map<Address, { byRpc: RpcLogs<ChainLog>; gateway: Gateway | undefined }>()

  return {
    of(contract) {
      let source = sources.get(contract)
      if (!source) {
        const byRpc = rpcLogs(rpc, contract, parseLogs)
        source = { byRpc, gateway: gateways?.open({ url: gateways.url, contract, rpcPages: byRpc.pages, log }) }
        sources.set(contract, source)
      }
      return (source.gateway ?? source.byRpc).pages
    },
    distrustGateway() {
      for (const { gateway } of sources.values()) gateway?.distrust()
    },
    suspectCap() {
      for (const { byRpc } of sources.values()) byRpc.suspectCap()
    },
  }
}
