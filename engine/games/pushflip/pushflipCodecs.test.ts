import { encodeAbiParameters, encodePacked, keccak256, parseAbiParameters } from 'viem'
import { expect, it } from 'vitest'
import { alice, bob, dealer, openTable, sponsor } from '../../../test/support/stackedTable.js'
import { dealBinding, deckModulus } from './deckLinks.js'
import { pushflipConfigCodec, pushflipEntryCodec, pushflipMoveCodec } from './pushflipCodecs.js'
import { pushflipStateCodec } from './pushflipState.js'

const abi = (types, ...values) => encodeAbiParameters(parseAbiParameters(types), values)
const config = { dealer, dealerPay: 1n, unit: 2n, seatCount: 3, turnSeconds: 65_535, dealerSeconds: 5 }
const [salt, proof] = [`0x${'5a'.repeat(32)}`, [1n, 2n, 3n, 4n, 5n, 6n, 7n, 2n ** 256n - 1n]]

it.each([
  [config, pushflipConfigCodec, abi('address, uint256, uint256, uint8, uint16, uint16', ...Object.values(config))],
  [{ kind: 'SCRY' }, pushflipEntryCodec, abi('uint8, uint8, uint32', 5, 0, 0)],
  [{ kind: 'BOUNTY', bounty: 'SCORE_ABOVE', threshold: 9 }, pushflipEntryCodec, abi('uint8, uint8, uint32', 3, 1, 9)],
  [{ kind: 'DECLINE' }, pushflipMoveCodec, abi('uint8', 2)],
  [{ kind: 'SEED', seedHash: 8n, salt }, pushflipMoveCodec, abi('uint8, uint256, bytes32', 3, 8n, salt)],
  [{ kind: 'DECK', link: 9n, proof }, pushflipMoveCodec, abi('uint8, uint256, uint256[8]', 4, 9n, proof)],
  [{ kind: 'REVEAL', card: 93, nextLink: 1n }, pushflipMoveCodec, abi('uint8, uint8, uint256', 5, 93, 1n)],
])('encodes as abi.encode does, and reads exactly that length (case %#)', (value, codec, data) => {
  expect([codec.encode(value), codec.decode(data)]).toEqual([data, value])
  for (const other of [`${data}00`, data.slice(0, -2)]) expect(() => codec.decode(other)).toThrow('Expected')
})

it('refuses an entry with a field that its kind does not use', () => {
  const decode = (...fields) => pushflipEntryCodec.decode(abi('uint256, uint256, uint256', ...fields.map(BigInt)))
  expect(() => decode(0, 1, 0)).toThrow('A SEAT has no bounty')
  expect(() => decode(3, 0, 1)).toThrow('has the threshold 0')
  expect(() => decode(3, 4, 0)).toThrow('4 is no kind of bounty')
  expect(() => decode(6, 0, 0)).toThrow('6 is no kind of entry')
  expect(() => decode(3, 1, 2 ** 32)).toThrow('threshold is over 32 bits')
})

it('names the field that it cannot encode', () => {
  expect(() => pushflipConfigCodec.encode({ ...config, turnSeconds: 65_536 })).toThrow('turnSeconds is 65536')
  expect(() => pushflipConfigCodec.encode({ ...config, dealer: '0x12' })).toThrow('dealer is 0x12')
  expect(() => pushflipMoveCodec.encode({ kind: 'DECK', link: 1n, proof: [1n] })).toThrow('Expected 10 words')
  expect(() => pushflipMoveCodec.encode({ kind: 'FOLD' })).toThrow('FOLD is no PushFlip move')
})

it('packs the state field by field, and refuses bytes that no contract wrote', () => {
  const table = openTable()
  table.enter(sponsor, 250n, 'TREASURY')
  table.enter(sponsor, 100n, 'BOUNTY', 'SCORE_ABOVE', 77)
  const { lobby, state } = table.begin().deal([62, 1, 14, 40], 9n).run('hhhcy').ctx()
  const pack = (types, ...values) => encodePacked(types.split(' '), values).slice(2)
  const seat = 'address uint256 uint8 uint8 uint16 uint16 uint8 bytes10'
  const expected = [
    `0x${pack('uint64', 1000n)}04010028020101010e${'00'.repeat(15)}`,
    pack('uint256 uint256 bytes32 uint256 uint256', 9n, 1n, salt, 0n, 2000n),
    pack(seat, alice, 1000n, 0, 3, 75, 25, 2, `0x3e01${'00'.repeat(8)}`),
    pack(seat, bob, 1000n, 0, 0, 0, 0, 0, `0x${'00'.repeat(10)}`),
    pack('address uint256 address uint256 uint8 uint32', sponsor, 250n, sponsor, 100n, 1, 77),
  ].join('')
  expect([lobby.gameState, pushflipStateCodec.encode(state)]).toEqual([expected, expected])

  const withByte = (at, byte) => `${expected.slice(0, 2 + 2 * at)}${byte}${expected.slice(4 + 2 * at)}`
  expect(() => pushflipStateCodec.decode(`${expected}00`)).toThrow('its counts call for 439')
  expect(() => pushflipStateCodec.decode(withByte(8, '0b'))).toThrow('is 11, which is no stage')
  expect(() => pushflipStateCodec.decode(withByte(10, '02'))).toThrow('no seat')
  expect(() => pushflipStateCodec.decode(withByte(11, '5e'))).toThrow('no card')
  expect(() => pushflipStateCodec.decode(withByte(17, '01'))).toThrow('no padding')
})

it('binds a proof to the chain, hub, lobby and deal', () => {
  const hash = keccak256(abi('uint256, address, uint256, uint8', 8453n, bob, 12n, 3))
  expect(dealBinding({ chainId: 8453, hub: bob, lobbyId: 12n, deal: 3 })).toBe(BigInt(hash) % deckModulus)
})
