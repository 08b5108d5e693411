import type { Hex } from 'viem'
import type { BonesMove } from '../../engine/games/bones/bonesMove.js'
import type { BonesView } from '../../engine/games/bones/bonesView.js'
import { disassembleDelvePacket } from '../../engine/games/delve/instructions.js'
import { powerOf, slotOf } from '../../engine/games/delve/items.js'
import type { TranscriptMove } from '../../engine/transcript/transcriptMove.js'
import { counted, sentenceCase, shortHex } from '../format/words.js'

export type Label = { label: string; detail?: string }

/** `rules` is as `bones@1`, and `view` is the spectator's. */
export type Setting = { rules: string; hasTranscripts: boolean; view: unknown }

const MAX_LABEL_LENGTH = 80

const pushflipDetails: Record<string, string> = {
  HIT: 'Draw a card',
  STAY: 'Keep your score',
  DECLINE: 'Stay bust',
  SCRY: 'Show everyone the next card',
  SECOND_CHANCE: 'Discard the card that bust you',
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function wordsFor(value: unknown): string {
  if (Array.isArray(value)) return `(${value.map(wordsFor).join(', ')})`
  if (isRecord(value)) return `(${fieldsOf(value)})`
  const text = String(value ?? 'none')
  if (/^0x[0-9a-f]*$/.test(text)) return shortHex(text)
  return /^[A-Z][A-Z_]+$/.test(text) ? sentenceCase(text).toLowerCase() : text
}

function fieldsOf(record: Record<string, unknown>): string {
  const given = Object.entries(record).filter(([, value]) => value !== null && value !== false)
  const field = ([name, value]: [string, unknown]): string =>
    sentenceCase(name).toLowerCase() + (value === true ? '' : ` ${wordsFor(value)}`)
  return given.map(field).join(', ')
}

/** `{ kind: 'DROP', column: 3 }` as `Drop: column 3`. */
function labelAny(move: unknown): string {
  if (!isRecord(move)) return `Play ${wordsFor(move)}`
  const tag = ['kind', 'type', 'action'].find((name) => typeof move[name] === 'string') ?? ''
  const { [tag]: verb = 'Play', ...fields } = move
  return [sentenceCase(String(verb)), fieldsOf(fields)].filter(Boolean).join(': ')
}

function labelBones(move: BonesMove, { seats, turn, die }: BonesView): Label {
  if (move.kind === 'ROLL') return { label: 'Roll the die' }
  const matching = (seat: number): number => seats[seat]?.board[move.column].filter((face) => face === die).length ?? 0
  const [own, facing] = turn === 0 ? [matching(0), matching(1)] : [matching(1), matching(0)]
  const knockOut = facing > 0 ? `, and knocks out ${counted(facing, 'die', 'dice')}` : ''
  const points = counted((die ?? 0) * (2 * own + 1), 'point')
  const where = ['on the left', 'in the middle', 'on the right'][move.column]
  return { label: `Place the ${die} ${where}`, detail: `Adds ${points}${knockOut}` }
}

function delveWords(instruction: string): string {
  const [verb = '', operand = '', option] = instruction.split(' ')
  const number = Number(operand)
  const item = `a power ${powerOf(number)} ${['weapon', 'coat', 'helmet', 'charm'][slotOf(number)]}`
  const words: Record<string, string> = {
    EXPLORE: `explore ${counted(number, 'step')}`,
    ATTACK: `attack ×${number}${option === 'ALLOW_KILL' ? '' : ' short of a kill'}`,
    FLEE: 'flee if need be',
    UPGRADE: `raise ${operand}`,
    EQUIP: `equip ${item}`,
    DROP: `drop ${item}`,
    BUY: `buy ${item}`,
    POTION: `buy ${counted(number, 'potion')}`,
  }
  return words[verb] ?? verb.toLowerCase()
}

function describeDelvePacket(packet: Hex): string | undefined {
  const steps = disassembleDelvePacket(packet)?.flat().map(delveWords)
  return steps && sentenceCase(steps.join(', '))
}

function labelTranscript(move: TranscriptMove, index: number, rules: string): Label {
  if (move.kind === 'RETIRE') return { label: 'Retire', detail: 'End your run, and keep its score' }
  if (move.kind === 'SETTLE') return { label: 'Settle your run', detail: 'Have the contract work out its score' }
  const plan = rules === 'delve@1' ? describeDelvePacket(move.packet) : undefined
  return { label: `Commit plan ${index + 1}`, detail: plan ?? `Packet ${shortHex(move.packet)}` }
}

/** What a button says that has only a kind, such as one of `viewer.legalEntries`. */
export function labelKind(kind: string, rules: string): Label {
  return { label: sentenceCase(kind), detail: rules === 'pushflip@1' ? pushflipDetails[kind] : undefined }
}

/** What each move's button says. No two say the same. */
export function labelMoves(moves: readonly unknown[], { rules, hasTranscripts, view }: Setting): Label[] {
  const labels = moves.map((move, index): Label => {
    if (rules === 'bones@1' && view) return labelBones(move as BonesMove, view as BonesView)
    if (rules === 'pushflip@1' && isRecord(move)) return labelKind(String(move.kind), rules)
    const isOurs = hasTranscripts && isRecord(move) && (move.kind === 'COMMIT' ? 'packet' in move : 'seat' in move)
    if (isOurs && ['COMMIT', 'RETIRE', 'SETTLE'].includes(String(move.kind)))
      return labelTranscript(move as TranscriptMove, index, rules)
    const label = labelAny(move)
    return { label: label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH)}…` : label }
  })
  if (new Set(labels.map(({ label }) => label)).size === labels.length) return labels
  return labels.map((one, index) => ({ ...one, label: `${index + 1}. ${one.label}` }))
}
