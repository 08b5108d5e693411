import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { decodePacket, delve, delveOpcodes, runPacket, runTranscript, suggestDelvePackets } from '../../engine/index.js'
import { generateRun } from './generateRun.js'

const rules = delve.transcript

describe("Delve's bot", () => {
  const transcripts = Array.from({ length: 40 }, (_, seed) =>
    generateRun(seed, { player: 'bot', market: 'default', rounds: 32 }),
  )
  const [events, opcodes] = [[], new Set()]
  const runs = transcripts.map(
    (transcript) =>
      runTranscript(rules, transcript, {
        emit: (kind, fields) => events.push([kind, fields]),
        reached: (_, { packet, instruction }) =>
          packet !== null && opcodes.add(decodePacket(transcript.words[1 + 2 * packet])[instruction].opcode),
      }).run,
  )

  it('levels up, shops, equips, drinks and flees, and sometimes dies', () => {
    const { SURRENDER, ...used } = delveOpcodes
    expect(opcodes).toEqual(new Set(Object.values(used)))
    expect(events).toContainEqual(['FLIGHT', expect.objectContaining({ hasEscaped: true })])
    expect(new Set(runs.map(({ end }) => end))).toEqual(new Set([null, 'SLAIN', 'TRAPPED']))
    expect(runs.filter(({ xp }) => xp >= 400).length).toBeGreaterThan(runs.length / 2)
  })

  it('meets the events that docs/delve.md lists, with their fields', () => {
    const [, table] = readFileSync('docs/delve.md', 'utf8').split('## Events')
    const rows = [...table.matchAll(/^\| `([A-Z_]+)` \| (.*?) \|/gm)].filter(([, kind]) => kind !== 'HOLD')
    expect(new Set(events.map(([kind, fields]) => `${kind} ${Object.keys(fields).join(', ')}`))).toEqual(
      new Set(rows.map(([, kind, fields]) => `${kind} ${fields.replaceAll('`', '')}`)),
    )
  })

  it('suggests nothing illegal or malformed from wherever any player has got to, and leaves the run alone', () => {
    const [ends, counts] = [new Set(), new Set()]
    for (let seed = 0; seed < 40; seed++) {
      const { config, root, words } = generateRun(`any/${seed}`)
      runTranscript(
        rules,
        { config, root, words },
        {
          reached(run) {
            if (run.end) return
            const before = rules.pack(run)
            const packets = suggestDelvePackets(run, config)
            expect(rules.pack(run)).toBe(before)
            counts.add(new Set(packets).size)
            for (const packet of [...packets, ...suggestDelvePackets(undefined, config)]) {
              const copy = rules.unpack(before)
              runPacket(rules, copy, { config, entropy: root, packet, index: 0 })
              ends.add(copy.end)
            }
          },
        },
      )
    }
    expect(ends).toEqual(new Set([null, 'SLAIN', 'TRAPPED']))
    expect(counts).toContain(4)
  })
})
