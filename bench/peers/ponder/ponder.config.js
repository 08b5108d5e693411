import { createConfig } from 'ponder'
import { hubEvents } from '../hubEvents.js'

const job = JSON.parse(process.env.JOB)

export default createConfig({
  database: { kind: 'postgres', connectionString: job.databaseUrl },
  chains: {
    bench: {
      id: job.chainId,
      // Ponder starts each URL at 20 requests a second, and asks for every block that has an event.
      rpc: job.rpcUrls,
      ws: job.wsUrl,
      pollingInterval: job.pollMs,
    },
  },
  contracts: { Hub: { chain: 'bench', abi: hubEvents, address: job.hub, startBlock: job.startBlock } },
})
