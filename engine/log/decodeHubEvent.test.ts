import fc from 'fast-check'
import { decodeEventLog, encodeAbiParameters, encodeEventTopics, toEventSelector, toHex, zeroHash } from 'viem'
import { describe, expect, it } from 'vitest'
import { pvpHubAbi } from '../generated/abis.js'
import { lobbyPhases, settlementModes } from '../phases.js'
import { decodeHubEvent, decodeStamp, hubEventType } from './decodeHubEvent.js'

const events = pvpHubAbi.filter((item) => item.type === 'event')
const enums = { phase: lobbyPhases, mode: settlementModes }
const bytes = (minLength, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength, size: 'max' }).map((value) => toHex(value))

function anyValue({ name, type }) {
  if (enums[name]) return fc.nat(enums[name].length - 1)
  const [, element, length] = type.match(/^(.+)\[(\d*)\]$/) ?? []
  if (element) return fc.array(anyValue({ type: element }), length ? { minLength: +length, maxLength: +length } : {})
  if (type === 'bool') return fc.boolean()
  if (type === 'address') return bytes(20)
  if (type === 'bytes') return bytes(0, 100)
  if (type.startsWith('bytes')) return bytes(Number(type.slice('bytes'.length)))
  return fc.bigInt(0n, 2n ** BigInt(type.slice('uint'.length)) - 1n)
}

function anyLog(event) {
  const unindexed = event.inputs.filter((input) => !input.indexed)
  return fc.record(Object.fromEntries(event.inputs.map((input) => [input.name, anyValue(input)]))).map((args) => ({
    topics: encodeEventTopics({ abi: [event], args }),
    data: encodeAbiParameters(
      unindexed,
      unindexed.map(({ name }) => args[name]),
    ),
  }))
}

function lowerCase(value) {
  if (Array.isArray(value)) return value.map(lowerCase)
  return typeof value === 'string' ? value.toLowerCase() : value
}

function decodeWithViem(event, log) {
  const { eventName, args } = decodeEventLog({ abi: [event], ...log })
  const fields = Object.entries(args).map(([name, value]) => [name, enums[name]?.[value] ?? lowerCase(value)])
  return { name: eventName, ...Object.fromEntries(fields) }
}

describe('decodeHubEvent', () => {
  it.each(events.map((event) => [event.name, event]))('reads any %s as viem does', (_, event) => {
    const property = fc.property(anyLog(event), (log) => {
      const expected = decodeWithViem(event, log)
      const { name, seq, digest, timestamp } = expected
      expect(decodeHubEvent(log)).toEqual(expected)
      expect(decodeStamp(log.data)).toEqual({ seq, digest, timestamp })
      expect(hubEventType(log.topics[0])).toMatchObject({ name, ofLobby: 'lobbyId' in expected })
    })
    fc.assert(property, { seed: 1, numRuns: 40 })
  })

  it("passes over a log that is none of the hub's", () => {
    const transfer = toEventSelector('Transfer(address,address,uint256)')
    expect(hubEventType(transfer)).toBeUndefined()
    for (const topics of [[], [transfer, zeroHash, zeroHash], [toEventSelector(events[0])]]) {
      expect(decodeHubEvent({ topics, data: zeroHash })).toBeUndefined()
    }
  })
})
