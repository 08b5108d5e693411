import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { getAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { driftedBones } from '../../test/support/driftedBones.js'
import {
  bones,
  formatGoldenMatch,
  MAX_GOLDEN_LENGTH,
  parseGoldenMatch,
  pvpHubAbi,
  replayGoldenMatch,
} from '../index.js'
import { findSyntaxError } from './findSyntaxError.js'

// `potkeeper replay --export` wrote these files. Every later release must read them, so never write them again.
const names = ['drawn', 'drifted', 'parked', 'refunded']
const textOf = (name) => readFileSync(new URL(`version1/${name}.json`, import.meta.url), 'utf8')
const parse = (text) => parseGoldenMatch(text, 'match.json')
const text = textOf('parked')

function edited(edit) {
  const file = JSON.parse(text)
  edit(file)
  return JSON.stringify(file)
}
const withValues = (change) => JSON.stringify(JSON.parse(text), (_, value) => change(value))

describe('version 1', () => {
  it.each(['drawn', 'parked', 'refunded'])('replays %s with no divergence', (name) => {
    expect(replayGoldenMatch(parse(textOf(name)), bones)).toEqual([])
  })

  it('finds a drift at its step, from either side', () => {
    const at = (match, engine) => replayGoldenMatch(parse(textOf(match)), engine).map(({ step, diff }) => [step, diff])
    expect(at('drifted', bones)).toEqual([[8, [{ path: 'boards.0.0.0', engine: null, chain: 1 }]]])
    expect(at('parked', driftedBones(bones))).toEqual([[8, [{ path: 'boards.0.0.0', engine: 1, chain: null }]]])
  })

  it('has a fixture of every event of a lobby, and is written back as it was read', () => {
    const ofLobby = pvpHubAbi.filter(({ type, inputs }) => type === 'event' && inputs[0].name === 'lobbyId')
    const seen = names.flatMap((name) => parse(textOf(name)).entries.map(({ event }) => event.name))
    expect(new Set(seen)).toEqual(new Set(ofLobby.map(({ name }) => name)))
    for (const name of names)
      expect(JSON.parse(formatGoldenMatch(parse(textOf(name))))).toEqual(JSON.parse(textOf(name)))
  })

  it('keeps the gaps of a hub that logs no state', () => {
    const match = parse(text.replace(/"gameState": "\w+"/g, '"gameState": "0x"'))
    expect(replayGoldenMatch(match, bones)).not.toEqual([])
    expect(replayGoldenMatch(parse(formatGoldenMatch({ ...match, gaps: ['digest', 'gameState'] })), bones)).toEqual([])
  })

  it('refuses an engine for other rules, unless the match names none', () => {
    const other = { ...bones, descriptor: { ...bones.descriptor, rulesVersion: 2 } }
    expect(() => replayGoldenMatch(parse(text), other)).toThrow('has the rules bones@1, and the engine is bones@2')
    expect(replayGoldenMatch(parse(formatGoldenMatch({ ...parse(text), rules: null })), other)).toEqual([])
  })

  it('is not written for part of a lobby, or for two', () => {
    const [match, other] = [parse(text), parse(textOf('drawn'))]
    for (const entries of [[], match.entries.slice(1), [...match.entries, other.entries[1]]]) {
      expect(() => formatGoldenMatch({ ...match, entries })).toThrow('one lobby, from its LobbyOpened')
    }
  })
})

describe('a file that was only saved differently', () => {
  const isObject = (value) => value?.constructor === Object
  it.each([
    ['a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['tabs', JSON.stringify(JSON.parse(text), null, '\t')],
    [
      'other key order',
      withValues((value) => (isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value)),
    ],
    ['upper-case hex', text.replace(/0x\w*/g, (hex) => hex.toUpperCase())],
    ['checksummed addresses', text.replace(/0x\w{40}\b/g, (address) => getAddress(address))],
    ['numbers as strings', withValues((value) => (typeof value === 'number' ? String(value) : value))],
    ['strings as numbers', text.replace(/"(\d{1,15})"/g, '$1')],
  ])('reads the same with %s', (_, variant) => {
    expect(variant).not.toBe(text)
    expect(parse(variant)).toEqual(parse(text))
  })
})

describe('a wrong file', () => {
  const set = (at, fields) => (file) => Object.assign(at === null ? file : file.events[at], fields)
  const renumber = (file) => {
    file.events = file.events.map((event, index) => ({ ...event, index }))
  }
  it.each([
    [set(null, { format: 'other' }), 'format is not "potkeeper-golden-match"'],
    [set(null, { version: 2, hub: 0, novelty: 1 }), 'version is 2, and this release reads up to 1. Upgrade'],
    [set(null, { version: 0 }), 'version is 0, and must be at least 1'],
    [set(null, { hub: '0x12' }), 'hub is "0x12", and must be 0x and 40 hex digits'],
    [set(null, { rules: { rulesId: 'bones' } }), 'rules.rulesVersion is missing'],
    [set(null, { gaps: ['state'] }), 'gaps[0] is "state", and must be one of digest, gameState'],
    [set(null, { events: [], eventCount: 0 }), 'events is empty'],
    [set(null, { events: [7] }), 'events[0] is 7, and must be an object'],
    [set(1, { name: 'GameSet' }), 'events[1].name is "GameSet", and must be the name of a lobby’s event'],
    [set(1, { amount: undefined }), 'events[1].amount is missing'],
    [set(1, { 'colour\u001b': 1 }), 'events[1].colour is an unknown field'],
    [set(1, { amount: 1e18 }), 'events[1].amount is 1000000000000000000, and must be in quotes'],
    ...['-1', 1.5, '', null, true, String(2n ** 256n)].map((amount) => [
      set(1, { amount }),
      `events[1].amount is ${JSON.stringify(amount)}, and must be a whole number below 2^256`,
    ]),
    [set(1, { amount: [1] }), 'events[1].amount must be a whole number'],
    [set(3, { gameState: '0x123' }), 'events[3].gameState is "0x123", and must be 0x and an even number of hex digits'],
    [set(3, { phase: 3 }), 'events[3].phase is 3, and must be one of NONE'],
    [({ events }) => events.splice(4, 1), 'events[4].index is 5 where 4 belongs: event 4 is missing'],
    [({ events }) => events.splice(4, 0, events[3]), 'events[4].index is 3 where 4 belongs: event 3 is repeated'],
    [({ events }) => events.splice(1, 2, events[2], events[1]), 'events[1].index is 2 where 1 belongs'],
    [({ events }) => events.pop(), 'events holds 17, and eventCount is 18: events were missing from its end'],
    [(file) => file.events.shift() && renumber(file), 'events[0].name is Contributed, and a match has one LobbyOpened'],
    [(file) => file.events.splice(2, 0, file.events[1]) && renumber(file), 'events[2].position is'],
  ])('is refused with its place and cause: %#', (edit, message) => {
    expect(() => parse(edited(edit))).toThrow(`match.json: ${message}`)
  })

  it.each([
    ['', 'line 1, column 1 is not JSON: expected a value, and found the end of the file'],
    ['{\r\n  "a": 1\r\n  "b": 2\r\n}', 'line 3, column 3 is not JSON: expected a comma or }, and found "b"'],
    ['\uFEFF{"a": [1,]}', 'line 1, column 10 is not JSON: expected a value, and found ]'],
    ['{\n// note\n}', 'line 2, column 1 is not JSON: expected a name in double quotes, and found /'],
    ['{"a": 0x12}', 'line 1, column 7 is not JSON: expected a value, and found 0x12'],
    ['{}\n{}', 'line 2, column 1 is not JSON: expected the end of the file, and found {'],
    ['['.repeat(100_000), 'line 1, column 100001 is not JSON'],
    ['null', 'format is not'],
  ])('is refused with its line and column: %#', (wrong, message) => {
    expect(() => parse(wrong)).toThrow(`match.json: ${message}`)
  })

  it('has its syntax error found where it is, after any valid JSON', () => {
    const property = fc.property(fc.json(), (json) => {
      expect(findSyntaxError(`[${json},\n  ?]`)).toMatchObject({ line: 2, column: 3 })
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })

  it('is refused unread if it is too large', () => {
    expect(() => parse(text.padEnd(MAX_GOLDEN_LENGTH + 1))).toThrow('match.json has 64000001 characters')
  })
})
