import { isDeepStrictEqual } from 'node:util'
import { type Hex, size } from 'viem'
import type { Codec } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { contextAt } from '../play/position.js'
import { atEachSpot, type Property } from '../shrink/finding.js'
import { show } from '../shrink/formatFinding.js'
import { readersOf, watchEngine } from './watchEngine.js'

const LIVENESS_ACTION_BYTES = 36

function* roundTrip(name: string, codec: Codec<unknown>, value: unknown): Generator<string> {
  const data = codec.encode(value)
  if (!/^0x([0-9a-f]{2})*$/i.test(data))
    yield `The ${name} ${show(value)} encodes to ${show(data)}, which is not bytes.`
  try {
    const back = codec.decode(data.toLowerCase() as Hex)
    if (!isDeepStrictEqual(back, value))
      yield `The ${name} codec is given\n  ${show(value)}\nand gives back\n  ${show(back)}`
  } catch (error) {
    yield `The ${name} codec cannot decode its own ${data}: ${describeError(error)}`
  }
}

const configsAndMoves = atEachSpot(function* ({ position }) {
  const { engine, choice } = position.table
  if (position.lobby.phase === 'NONE') {
    if (choice) yield* roundTrip('config', engine.codecs.config, engine.configure({ ...choice }))
    return
  }
  const ctx = contextAt(position)
  for (const move of readersOf(position).flatMap((reader) => engine.legalMoves(ctx, reader))) {
    yield* roundTrip('move', engine.codecs.move, move)
    if (engine.applyLiveness && size(engine.codecs.move.encode(move)) === LIVENESS_ACTION_BYTES) {
      yield `The move ${show(move)} is ${LIVENESS_ACTION_BYTES} bytes long, which only a liveness action may be.`
    }
  }
})

/** A hook's state is only ever seen on its way into the codec. */
function states(codec: Codec<unknown>): Property {
  return watchEngine(
    ({ name, args, run }, report) => {
      const [problem] = name === 'codecs.state.encode' ? roundTrip('state', codec, args[0]) : []
      if (problem) report(problem)
      return run(args)
    },
    { hooksOnly: true },
  )
}

export const codecsRoundTrip: Property = async (spots) => {
  const codec = spots[0]?.position.table.engine.codecs.state
  return codec && ((await states(codec)(spots)) ?? configsAndMoves(spots))
}
