import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/**
 * A webhook's receiver. `faults` answer the next requests in turn: `[status, headers, body]`, 'hang' or 'reset'.
 * `requests` has all that came, and `taken` the bodies that were answered with 200.
 */
export async function startReceiver() {
  const receiver = { faults: [], requests: [], taken: [] }
  const server = createServer(async (request, response) => {
    const body = await text(request)
    receiver.requests.push({ path: request.url, headers: request.headers, body })
    const fault = await receiver.faults.shift()
    if (fault === 'hang') return
    if (fault === 'reset') return response.destroy()
    if (fault) return response.writeHead(fault[0], fault[1]).end(fault[2])
    receiver.taken.push(JSON.parse(body))
    response.end('ok')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return Object.assign(receiver, {
    url: `http://127.0.0.1:${server.address().port}/hooks/T0K3N-of-the-webhook`,
    /** The next request gets its 200 only when the returned function is called. */
    hold() {
      let answer
      receiver.faults.push(
        new Promise((resolve) => {
          answer = resolve
        }),
      )
      return answer
    },
    stop: () => server.close().closeAllConnections(),
  })
}
