import { once } from 'node:events'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export type CountingProxy = { url: string; calls: Map<string, number>; stop(): void }

/** Passes JSON-RPC on to a node, and counts the calls by method. */
export async function startCountingProxy(nodeUrl: string): Promise<CountingProxy> {
  const calls = new Map<string, number>()
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => '[]')
    for (const { method } of [JSON.parse(body)].flat()) calls.set(method, (calls.get(method) ?? 0) + 1)
    request(nodeUrl, { method: 'POST', headers: { 'content-type': 'application/json' } }, (answer) =>
      answer.pipe(response),
    )
      .on('error', () => response.destroy())
      .end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    stop: () => server.close().closeAllConnections(),
  }
}
