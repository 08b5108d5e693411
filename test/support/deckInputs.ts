import { scalarModulus } from '../../circuits/fields.js'
import { seededRandom } from './seededRandom.js'

/** A seed, an entropy and a binding that depend on `label` alone. */
export function deckInputs(label) {
  const random = seededRandom(`deck/${label}`)
  const [seed, entropy, binding] = [0, 1, 2].map(() => BigInt(random.word()) % scalarModulus)
  return { seed, entropy, binding }
}
