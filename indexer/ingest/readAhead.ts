import { EventEmitter, once } from 'node:events'

/**
 * Keeps a source working while its consumer is busy, up to `limit` items ahead, and yields all that are ready at once.
 * What the source gave before it threw is still delivered.
 */
export async function* readAhead<Item>(source: AsyncIterable<Item>, limit: number): AsyncIterable<Item[]> {
  let ready: Item[] = []
  let ending: { error: unknown } | 'done' | undefined
  let isWanted = true
  const news = new EventEmitter()

  async function fill(): Promise<void> {
    try {
      for await (const item of source) {
        ready.push(item)
        news.emit('given')
        if (isWanted && ready.length >= limit) await once(news, 'taken')
        if (!isWanted) break
      }
      ending = 'done'
    } catch (error) {
      ending = { error }
    }
    news.emit('given')
  }

  void fill()
  try {
    while (ready.length > 0 || !ending) {
      if (ready.length === 0) {
        await once(news, 'given')
        continue
      }
      const items = ready
      ready = []
      news.emit('taken')
      yield items
    }
    if (ending !== 'done') throw ending.error
  } finally {
    isWanted = false
    news.emit('taken')
  }
}
