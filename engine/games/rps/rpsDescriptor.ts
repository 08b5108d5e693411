import type { EngineDescriptor, Offering } from '../../game/descriptor.js'

const twoSeats = {
  seatCounts: [2],
  // A late move is refused, so a window must span several blocks of a slow chain.
  clocks: [60, 300, 3600],
  timeoutPolicy: 'FORFEIT',
  undo: false,
  seatColours: [
    { key: 'coral', name: { en: 'Coral' }, hex: '#e8634f' },
    { key: 'teal', name: { en: 'Teal' }, hex: '#1f8a8c' },
  ],
} satisfies Partial<Offering>

/** By the id of an offering. */
export const winsNeededIn: Readonly<Record<string, number>> = {
  'first-to-two': 2,
  'first-to-three': 3,
  'sudden-death': 1,
}

export const rpsDescriptor: EngineDescriptor = {
  rulesId: 'rps',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'Rock-paper-scissors' },
  offerings: [
    { ...twoSeats, id: 'first-to-two', name: { en: 'First to two' } },
    { ...twoSeats, id: 'first-to-three', name: { en: 'First to three' } },
    { ...twoSeats, id: 'sudden-death', name: { en: 'Sudden death' } },
  ],
}
