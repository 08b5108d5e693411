import { type Hex, numberToHex, zeroHash } from 'viem'
import { encodePacket, type Instruction, instructionsPerPacket, type RunRules } from '../../engine/index.js'
import type { Random } from './createRandom.js'

// Packets that no engine would suggest, made from what its rules call an instruction.

/** `known` is by opcode. `unknown` holds the first operand past each edge of what is known. */
type Alphabet = { known: Instruction[][]; unknown: Instruction[] }

const [OPCODES, OPERANDS] = [15, 4096]
const alphabets = new WeakMap<RunRules, Alphabet>()

function alphabetOf(rules: RunRules): Alphabet {
  const kept = alphabets.get(rules)
  if (kept) return kept
  const alphabet: Alphabet = { known: [], unknown: [] }
  for (let opcode = 1; opcode <= OPCODES; opcode++) {
    const all = Array.from({ length: OPERANDS }, (_, operand) => ({ opcode, operand }))
    const isKnown = all.map((one) => rules.isInstruction(one))
    if (isKnown.includes(true)) alphabet.known.push(all.filter((_, at) => isKnown[at]))
    alphabet.unknown.push(...all.filter((_, at) => !isKnown[at] && (at === 0 || isKnown[at - 1] || isKnown[at + 1])))
  }
  alphabets.set(rules, alphabet)
  return alphabet
}

/** Opcodes often repeat, so that groups fill up. */
function drawInstructions(rules: RunRules, count: number, random: Random): Instruction[] {
  const { known } = alphabetOf(rules)
  let alike = random.pick(known)
  return Array.from({ length: count }, () => {
    if (random.oneIn(2)) alike = random.pick(known)
    return random.pick(alike)
  })
}

/** A well-formed packet, whose instructions the rules may well not allow. */
export const drawPacket = (rules: RunRules, random: Random): Hex =>
  encodePacket(drawInstructions(rules, 1 + random.below(instructionsPerPacket), random))

/** One packet for each way of being malformed, most of them one bit or one instruction from a good one. */
export function drawMalformedPackets(rules: RunRules, random: Random): Hex[] {
  const instructions = drawInstructions(rules, 1 + random.below(instructionsPerPacket - 1), random)
  const good = BigInt(encodePacket(instructions))
  const bit = (from: number, count: number): bigint => 1n << BigInt(from + random.below(count))
  const [version, reserved, unusedSlot] = [bit(244, 4), bit(248, 8), bit(16 * instructions.length, 16)]
  const words = [good | version, good | reserved, good | unusedSlot, good + (1n << 240n), good | (15n << 240n)]
  const strange = random.sample(alphabetOf(rules).unknown, 2).map((one) => encodePacket([...instructions, one]))
  return [zeroHash, ...words.map((word) => numberToHex(word, { size: 32 })), ...strange]
}
