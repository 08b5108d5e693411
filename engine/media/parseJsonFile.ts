import { accept, reject, type Verdict } from '../game/gameEngine.js'
import { describeError } from '../printable.js'

function faultOf(text: string): string | undefined {
  try {
    return void JSON.parse(text)
  } catch (error) {
    return describeError(error)
  }
}

/** V8 gives no position for a stray token. It is the last character of the shortest prefix that has one. */
function positionOf(text: string, fault: string): number {
  const stated = / at position (\d+)/.exec(fault)?.[1]
  if (stated) return Number(stated)
  let [low, high] = [0, text.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (faultOf(text.slice(0, middle + 1))?.startsWith('Unexpected token')) high = middle
    else low = middle + 1
  }
  return low
}

/** UTF-8 JSON, with or without a BOM. A rejection ends a sentence that starts with the file's name. */
export function parseJsonFile(bytes: Uint8Array): Verdict<unknown> {
  const text = new TextDecoder().decode(bytes)
  const lineAt = (position: number): number => text.slice(0, position).split(/\r\n?|\n/).length
  const garbled = text.search(/[\ufffd\0]/)
  if (garbled >= 0) return reject(`line ${lineAt(garbled)}: is not UTF-8. Save the file as UTF-8`)
  const fault = faultOf(text)
  if (fault === undefined) return accept(JSON.parse(text))
  const cause = fault.replace(/( in JSON)? at position .*|, (\.\.\.)?".* is not valid JSON$/, '')
  return reject(`line ${lineAt(positionOf(text, fault))}: is not JSON: ${cause}`)
}
