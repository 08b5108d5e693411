import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

/** BullMQ would wait for an absent Redis in silence. */
export async function checkRedis(url: string): Promise<void> {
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
  } catch (error) {
    const reason = describeError(cause ?? error)
    throw new SetupError(`Redis at ${new URL(url).host} cannot be reached: ${reason}. Check REDIS_URL.`)
  } finally {
    redis.disconnect()
  }
}
