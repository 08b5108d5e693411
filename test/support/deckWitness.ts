import { readFileSync } from 'node:fs'
import { wtns } from 'snarkjs'
import { scalarModulus } from '../../circuits/fields.js'
import { readNumber, readSections } from '../../circuits/readSections.js'
import { compileCircuit } from '../../scripts/deck/compileCircuit.js'
import { readConstraints } from '../../scripts/deck/readConstraints.js'

/**
 * The witness generator with its assertions cut out, as a dishonest dealer's would be. circom ends a failed one with
 * `call $printErrorMessage; i32.const 4; return; end`, and this makes the `return` a `drop`.
 */
function withoutAssertions(wasm) {
  const failure = Buffer.from('100141040f0b', 'hex')
  for (let at = wasm.indexOf(failure); at !== -1; at = wasm.indexOf(failure, at + 1)) wasm[at + 4] = 0x1a
  return wasm
}

/** The circuit's constraints, compiled from its source, and the means to hold honest and forged witnesses to them. */
export function loadDeckCircuit() {
  const compiled = compileCircuit()
  const system = readConstraints(compiled.r1cs)
  const generator = withoutAssertions(readFileSync(compiled.wasm))
  const [names, wireOf] = [['one'], new Map()]
  for (const line of readFileSync(compiled.sym, 'utf8').trim().split('\n')) {
    const [, wire, , path] = line.split(',')
    const name = path.slice('main.'.length)
    wireOf.set(name, Number(wire))
    if (wire !== '-1') names[wire] = name
  }
  const wiresOf = (constraint) => new Set(constraint.flat().map(({ wire }) => wire))
  const byWire = Array.from({ length: system.wires }, () => [])
  for (const constraint of system.constraints) for (const wire of wiresOf(constraint)) byWire[wire].push(constraint)

  function holds(constraint, witness) {
    const [a, b, c] = constraint.map((sum) =>
      sum.reduce((total, { wire, factor }) => total + factor * witness[wire], 0n),
    )
    return (a * b - c) % scalarModulus === 0n
  }

  return {
    ...system,
    names,
    byWire,
    holds,
    /** Fills every wire in from the claims, true or false. */
    async witnessOf({ seed, entropy, binding, quotients, ranks, cards }) {
      const file = { type: 'mem' }
      await wtns.calculate({ seed, entropy, binding, quotients, ranks, cards }, generator, file)
      const values = readSections(Buffer.from(file.data), 'wtns').get(2)
      return Array.from({ length: system.wires }, (_, wire) => readNumber(values, 32 * wire))
    },
    /** Sets signals by name. One that the compiler replaced by a sum of others follows from them. */
    forge(witness, signals) {
      const forged = [...witness]
      for (const [name, value] of Object.entries(signals)) {
        if (!wireOf.has(name)) throw new Error(`No signal is named ${name}.`)
        if (wireOf.get(name) !== -1) forged[wireOf.get(name)] = BigInt(value)
      }
      return forged
    },
    /** For each broken constraint, the names of its wires. */
    broken: (witness) =>
      system.constraints
        .filter((constraint) => !holds(constraint, witness))
        .map((constraint) => [...wiresOf(constraint)].map((wire) => names[wire]).join(' ')),
  }
}
