import fc from 'fast-check'
import { pad, toHex } from 'viem'
import { describe, expect, it } from 'vitest'
import { createLedger } from './createLedger.js'

const addresses = [1, 2, 3, 4].map((n) => toHex(n, { size: 20 }))
const positions = [pad('0x00'), pad('0x01'), pad('0x02')]
const total = (records) => records.reduce((sum, { amount }) => sum + amount, 0n)

const anyEntry = fc.record({
  participant: fc.constantFrom(...addresses),
  positionId: fc.constantFrom(...positions),
  amount: fc.oneof(fc.constant(0n), fc.bigInt(0n, 10n ** 30n)),
})
const anyRecords = fc.array(anyEntry).map((entries) =>
  entries.map((entry, id) => ({
    ...entry,
    contributionId: id,
    cumulativePot: total(entries.slice(0, id + 1)),
    contributedAt: BigInt(id),
  })),
)

describe('createLedger', () => {
  it('knows nobody when it is empty', () => {
    const ledger = createLedger()
    expect(ledger.participantAt(0)).toBeUndefined()
    expect(ledger.getParticipantContext(addresses[0])).toEqual({ joined: false, totalStake: 0n, contributionCount: 0 })
  })

  it('answers as a scan of its records would, whether they were given or appended', () => {
    const property = fc.property(anyRecords, fc.nat(10), (records, given) => {
      const ledger = createLedger(records.slice(0, given))
      for (const record of records.slice(given)) ledger.append(record)

      const order = [...new Set(records.map(({ participant }) => participant))]
      for (let id = 0; id <= records.length; id++) expect(ledger.getContribution(id)).toEqual(records[id])
      for (let index = 0; index <= order.length; index++) expect(ledger.participantAt(index)).toBe(order[index])
      for (const address of addresses) {
        const own = records.filter(({ participant }) => participant === address)
        const joined = own.length > 0
        expect(ledger.participantIndex(address)).toBe(joined ? order.indexOf(address) : undefined)
        expect(ledger.getParticipantContext(address)).toEqual({
          joined,
          totalStake: total(own),
          contributionCount: own.length,
        })
      }
      for (const position of positions) {
        expect(ledger.getPositionStake(position)).toBe(
          total(records.filter(({ positionId }) => positionId === position)),
        )
      }
    })
    fc.assert(property, { seed: 1 })
  })
})
