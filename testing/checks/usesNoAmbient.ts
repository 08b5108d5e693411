import type { Property } from '../shrink/finding.js'
import { watchEngine } from './watchEngine.js'

/** Where a program gets the time or a random number from. */
const sources: readonly [name: string, owner: object, key: string][] = [
  ['Math.random()', Math, 'random'],
  ['Date.now()', Date, 'now'],
  ['new Date()', globalThis, 'Date'],
  ['performance.now()', performance, 'now'],
  ['process.hrtime.bigint()', process.hrtime, 'bigint'],
  ['process.hrtime()', process, 'hrtime'],
  ['crypto.getRandomValues()', crypto, 'getRandomValues'],
  ['crypto.randomUUID()', crypto, 'randomUUID'],
]

let onUse: ((source: string) => void) | undefined

function spyOn(name: string, owner: object, key: string): () => void {
  const own = Object.getOwnPropertyDescriptor(owner, key)
  const spy = new Proxy(Reflect.get(owner, key), {
    apply(target, self, args) {
      onUse?.(name)
      return Reflect.apply(target, self, args)
    },
    construct(target, args) {
      // A date made from a number reads no clock.
      if (args.length === 0) onUse?.(name)
      return Reflect.construct(target, args)
    },
  })
  Object.defineProperty(owner, key, { value: spy, configurable: true, writable: true })
  return () => (own ? Object.defineProperty(owner, key, own) : Reflect.deleteProperty(owner, key))
}

const watched = watchEngine(({ name, args, run }, report) => {
  onUse = (source) =>
    report(`${name} calls ${source}. Take the time from ctx.timestamp, and luck from applyRandomness.`)
  try {
    return run(args)
  } finally {
    onUse = undefined
  }
})

/** The watching is over before its promise is returned, so no other code ever meets the spies. */
export const usesNoAmbient: Property = (spots) => {
  const restorers = sources.map((source) => spyOn(...source))
  try {
    return watched(spots)
  } finally {
    for (const restore of restorers.reverse()) restore()
  }
}
