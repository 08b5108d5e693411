import { toJson } from '../../engine/replay/difference.js'
import { contextAt } from '../play/position.js'
import { atEachPosition } from '../shrink/finding.js'
import { findUnplain } from './findUnplain.js'
import { readersOf } from './watchEngine.js'

export const viewsAreSafe = atEachPosition(function* (position) {
  const { engine } = position.table
  const ctx = contextAt(position)
  const readers = readersOf(position)
  // In reverse, so that an engine that remembers a secret has seen one before the spectator asks.
  for (const reader of readers.toReversed()) {
    const whose = reader.seat === null ? "A spectator's view" : `The view of seat ${reader.seat}`
    const view = engine.view(ctx, reader)
    const unplain = view === undefined ? 'view is undefined' : findUnplain(view, 'view')
    if (unplain) yield `${whose} is not plain data: ${unplain}.`

    const text = JSON.stringify(toJson(view)).toLowerCase()
    for (const { seat, secret } of readers) {
      if (!secret || secret === reader.secret) continue
      const isShown = text.includes(secret.slice(2)) || text.includes(String(BigInt(secret)))
      if (isShown) yield `${whose} holds the secret of seat ${seat}, which it was not given.`
    }
  }
})
