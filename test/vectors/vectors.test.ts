import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { delve } from '../../engine/games/delve/delve.js'
import { priceOf, stockOf } from '../../engine/games/delve/market.js'
import { groupInstructions } from '../../engine/transcript/groups.js'
import { actionEntropy, foldWord, transcriptRoot } from '../../engine/transcript/hashes.js'
import { decodePacket, encodePacket } from '../../engine/transcript/packet.js'
import { runPacket, runTranscript, traceTranscript } from '../../engine/transcript/runTranscript.js'
import { configOf, markets, times } from './inputs.js'

const rules = delve.transcript
const decodeConfig = (data) => delve.codecs.config.decode(data)

function vectors(name) {
  const all = JSON.parse(readFileSync(new URL(`generated/${name}.json`, import.meta.url), 'utf8'))
  expect(all.length).toBeGreaterThan(0)
  return all
}

describe("the engine, against the contract's vectors", () => {
  it('hashes alike', () => {
    for (const { root, fold, entropy, word, lobbyId, ...seat } of vectors('hashes')) {
      expect(transcriptRoot({ ...seat, lobbyId: BigInt(lobbyId) })).toBe(root)
      expect([foldWord(root, word), actionEntropy(fold)]).toEqual([fold, entropy])
    }
  })

  it('reads, writes and groups packets alike', () => {
    for (const vector of vectors('packets')) {
      const read = decodePacket(vector.packet) ?? []
      expect({
        packet: read.length > 0 ? encodePacket(read) : vector.packet,
        instructions: read.map(({ opcode, operand }) => [opcode, operand]),
        groups: groupInstructions(read, rules.grammar).map((group) => group.length),
        isValid: read.length > 0 && read.every((one) => rules.isInstruction(one)),
      }).toEqual(vector)
    }
  })

  it('knows the same instructions, of all that a slot can hold', () => {
    for (const { opcode, valid } of vectors('operands')) {
      const known = times(4096, (operand) => operand).filter((operand) => rules.isInstruction({ opcode, operand }))
      expect(known, `opcode ${opcode}`).toEqual(valid)
    }
  })

  it('accepts and refuses the same configs', () => {
    function opens(data) {
      try {
        return delve.open({ config: decodeConfig(data), timestamp: 0n }).ok
      } catch {
        return false
      }
    }
    for (const { name, config, isAccepted } of vectors('configs')) expect(opens(config), name).toBe(isAccepted)
  })

  it('stocks and prices every market alike', () => {
    for (const { name, config, densities, stock, prices, ...hero } of vectors('markets')) {
      const { market } = decodeConfig(config)
      expect(delve.codecs.config.encode(decodeConfig(config))).toBe(config)
      expect([market, stockOf(market, hero), times(101, (at) => priceOf(hero, at + 1))], name).toEqual([
        densities,
        stock,
        prices,
      ])
    }
  })

  it('runs each packet alike, from any state', () => {
    for (const [index, { market, run, packet, fold, trail }] of vectors('steps').entries()) {
      const scope = { config: decodeConfig(configOf(markets[market])), entropy: actionEntropy(fold), packet, index: 0 }
      const reached = []
      runPacket(rules, rules.unpack(run), scope, (after) => reached.push(rules.pack(after)))
      expect(reached.map(rules.unpack), `vector ${index}`).toEqual(trail.map(rules.unpack))
      expect(reached).toEqual(trail)
    }
  })

  it('runs whole transcripts alike', () => {
    for (const { config, root, words, fold, trail } of vectors('runs')) {
      const transcript = { config: decodeConfig(config), root, words }
      expect(traceTranscript(rules, transcript).map(({ result }) => result)).toEqual(trail)
      expect(runTranscript(rules, transcript).fold).toBe(fold)
    }
  })
})

describe('the vectors', () => {
  const endOf = (result) => rules.endOf(rules.unpack(result))

  it('reach every ending', () => {
    const endings = [...vectors('runs'), ...vectors('steps')].map(({ trail }) => endOf(trail.at(-1)))
    expect(new Set(endings)).toEqual(new Set([null, 'SLAIN', 'TRAPPED', 'SURRENDERED', 'MALFORMED', 'ILLEGAL']))
  })

  it('reach every outcome of every opcode', () => {
    const outcomes = vectors('steps').flatMap(({ packet, trail }) =>
      trail.map((result, slot) => `${decodePacket(packet)[slot].opcode} ${endOf(result) ?? 'goes on'}`),
    )
    expect(new Set(outcomes)).toEqual(
      new Set([
        ...times(8, (index) => `${index + 1} goes on`),
        ...[1, 2, 3, 5].map((opcode) => `${opcode} SLAIN`),
        ...[4, 5, 6, 7, 8].map((opcode) => `${opcode} ILLEGAL`),
        '1 TRAPPED',
        '9 SURRENDERED',
      ]),
    )
  })
})
