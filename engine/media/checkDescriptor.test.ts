import { expect, it } from 'vitest'
import { bonesDescriptor } from '../games/bones/bonesDescriptor.js'
import { builtInEngines } from '../games/builtInEngines.js'
import { checkDescriptor } from './checkDescriptor.js'

const [live] = bonesDescriptor.offerings
const [ivory] = live.seatColours
const offering = (change) => ({ offerings: [{ ...live, ...change }] })

it.each(builtInEngines)('accepts the descriptor of $descriptor.rulesId', ({ descriptor }) => {
  expect(checkDescriptor(descriptor)).toEqual({ ok: true, value: descriptor })
})

it.each([
  ['build: is missing.', { build: undefined }],
  ['rulesVersion: must be at most 65535.', { rulesVersion: 65_536 }],
  ['name: must be an object.', { name: 'Bones' }],
  ["name: is empty. Give a name, as in { en: 'Bones' }.", { name: {} }],
  ['name.english: is not a locale, such as en or pt-BR.', { name: { english: 'Bones' } }],
  ['name.en_us: repeats the locale en-US.', { name: { 'en-US': 'Bones', en_us: 'Dice' } }],
  ['name.en: has a control character, U+0007, at character 3.', { name: { en: 'Bo\u0007nes' } }],
  ['offerings: is empty.', { offerings: [] }],
  ['offerings.1.id: repeats "live".', { offerings: [live, live] }],
  ['offerings.0: has no place for "seatColors".', offering({ seatColors: [] })],
  ['offerings.0.clocks.1: repeats 5.', offering({ clocks: [5, 5] })],
  ['offerings.0.clocks.0: must be at least 1.', offering({ clocks: [0] })],
  ['offerings.0.timeoutPolicy: must be SKIP or FORFEIT or NONE.', offering({ timeoutPolicy: 'skip' })],
  ['offerings.0.seatColours: needs one colour for each of 4 seats, and has 2.', offering({ seatCounts: [4, 2] })],
  ['offerings.0.seatColours.1.key: repeats "ivory".', offering({ seatColours: [ivory, ivory] })],
  [
    'offerings.0.seatColours.0.hex: must be a colour of the form #rrggbb.',
    offering({ seatCounts: [1], seatColours: [{ ...ivory, hex: 'red' }] }),
  ],
  ['rulesId: is empty.\nofferings.0.undo: is missing.', { rulesId: '', ...offering({ undo: undefined }) }],
])('refuses with %j', (reason, change) => {
  expect(checkDescriptor({ ...bonesDescriptor, ...change })).toEqual({ ok: false, reason })
})
