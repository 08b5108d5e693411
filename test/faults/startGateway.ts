import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { numberToHex } from 'viem'

const BLOCKS_PER_ANSWER = 70

/**
 * A stand-in for an SQD gateway, which speaks the protocol of Subsquid's `ArchiveClient` from a real node's blocks:
 * `/height`, `/<block>/worker`, and a worker that answers a query with its first and last blocks and those with logs.
 */
export async function startGateway({ rpc }, height) {
  const gateway = { queries: [], alterLogs: (logs) => logs, status: 200 }

  async function answer(query) {
    gateway.queries.push(query)
    const {
      fromBlock,
      logs: [{ address }],
      fields,
    } = query
    const toBlock = Math.min(query.toBlock, height, fromBlock + BLOCKS_PER_ANSWER - 1)
    const filter = { address, fromBlock: numberToHex(fromBlock), toBlock: numberToHex(toBlock) }
    const logs = gateway.alterLogs(await rpc.request('eth_getLogs', [filter]))
    const numbers = new Set([fromBlock, ...logs.map(({ blockNumber }) => Number(blockNumber)), toBlock])
    return Promise.all(
      [...numbers].map(async (number) => {
        const { hash, parentHash } = await rpc.request('eth_getBlockByNumber', [numberToHex(number), false])
        const select = (log) => ({
          logIndex: Number(log.logIndex),
          transactionIndex: Number(log.transactionIndex),
          ...Object.fromEntries(Object.keys(fields.log).map((name) => [name, log[name]])),
        })
        return {
          header: { number, hash, parentHash },
          logs: logs.filter((log) => Number(log.blockNumber) === number).map(select),
        }
      }),
    )
  }

  const server = createServer(async (request, response) => {
    if (gateway.status !== 200) response.writeHead(gateway.status).end()
    else if (request.method === 'POST') {
      const blocks = await answer(await json(request))
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(blocks))
    } else {
      response.writeHead(200, { 'content-type': 'text/plain' })
      response.end(request.url.endsWith('/height') ? String(height) : `${gateway.url}/query`)
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return Object.assign(gateway, {
    url: `http://127.0.0.1:${server.address().port}/network/local`,
    stop: () => server.close().closeAllConnections(),
  })
}
