import { event, indexed } from '@subsquid/evm-abi'
import * as evmCodec from '@subsquid/evm-codec'
import { toEventSelector, toEventSignature } from 'viem'
import { hubEvents } from '../hubEvents.js'

const codecs = { ...evmCodec }

function codecOf(type) {
  const [, item, length] = /^(.+)\[(\d*)\]$/.exec(type) ?? []
  if (!item) return codecs[type]
  return length ? codecs.fixedSizeArray(codecOf(item), Number(length)) : codecs.array(codecOf(item))
}

/** The decoders that Subsquid's typegen would write, by topic. */
export const events = new Map(
  hubEvents.map((item) => {
    const topic = toEventSelector(item)
    const params = item.inputs.map((input) => [
      input.name,
      input.indexed ? indexed(codecOf(input.type)) : codecOf(input.type),
    ])
    return [topic, { name: item.name, abi: event(topic, toEventSignature(item), Object.fromEntries(params)) }]
  }),
)
