import type { Logger } from 'pino'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

/** The oldest that BullMQ runs on. */
const MIN_MAJOR_VERSION = 5

/** What the server says of itself. Managed servers refuse CONFIG, but answer INFO. */
async function readInfo(url: string): Promise<string> {
  const { Redis } = await import('ioredis')
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: 5000,
    commandTimeout: 5000,
  })
  let cause: unknown
  redis.on('error', (error) => {
    cause ??= error
  })
  try {
    await redis.connect()
    await redis.ping()
    return await redis.info().catch(() => '')
  } catch (error) {
    const reason = describeError(cause ?? error)
    throw new SetupError(`Redis at ${new URL(url).host} cannot be reached: ${reason}. Check REDIS_URL.`)
  } finally {
    redis.disconnect()
  }
}

/** BullMQ would wait for an absent Redis in silence, and would print its own warnings outside the log. */
export async function checkRedis(url: string, log: Logger): Promise<void> {
  const info = await readInfo(url)
  const field = (name: string): string | undefined => new RegExp(`^${name}:([\\w.-]+)`, 'm').exec(info)?.[1]
  const [version, policy] = [field('redis_version'), field('maxmemory_policy')]
  const server = `Redis at ${new URL(url).host}`
  if (version && Number.parseInt(version, 10) < MIN_MAJOR_VERSION) {
    throw new SetupError(`${server} is version ${version}. Point REDIS_URL at ${MIN_MAJOR_VERSION}.0 or later.`)
  }
  if (policy && policy !== 'noeviction') {
    log.warn(
      `${server} may evict keys, as its maxmemory-policy is ${policy}. That would delay duties, and could undo a ` +
        'pause. Set it to noeviction.',
    )
  }
}
