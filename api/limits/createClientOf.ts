import type { IncomingMessage } from 'node:http'
import { isIPv6 } from 'node:net'
import proxyAddr from 'proxy-addr'
import type { Policy } from './policy.js'

/** Some proxies add the port, which is new with each connection. */
const withoutPort = (address: string): string =>
  /^\[(.+)\](?::\d+)?$/.exec(address)?.[1] ?? /^([\d.]+):\d+$/.exec(address)?.[1] ?? address

/** One subscriber has a whole /64, and could otherwise be a new client at each request. */
function networkOf(address: string): string {
  const [head = [], tail = []] = address.split('::').map((part) => (part ? part.split(':') : []))
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail]
  const prefix = groups.slice(0, 4).map((group) => Number.parseInt(group, 16).toString(16))
  return `${prefix.join(':')}::/64`
}

/** Tells who sent a request: an IPv4 address, or an IPv6 network. */
export function createClientOf(trustProxy: Policy['trustProxy']): (request: IncomingMessage) => string {
  const isTrusted =
    typeof trustProxy === 'number'
      ? (_address: string, hop: number) => hop < trustProxy
      : proxyAddr.compile([...trustProxy])
  return (request) => {
    // A socket that has closed has no address.
    const given = (trustProxy === 0 ? request.socket.remoteAddress : proxyAddr(request, isTrusted)) ?? ''
    if (!given.includes(':')) return given
    const address = withoutPort(given).replace(/^::ffff:(?=[\d.]+$)/i, '')
    return isIPv6(address) ? networkOf(address.replace(/%.*/, '')) : address
  }
}
