import type { EngineDescriptor, Offering } from '../../game/descriptor.js'

const twoSeats = {
  seatCounts: [2],
  timeoutPolicy: 'SKIP',
  undo: false,
  seatColours: [
    { key: 'ivory', name: { en: 'Ivory' }, hex: '#f3ead3' },
    { key: 'ebony', name: { en: 'Ebony' }, hex: '#33302e' },
  ],
} satisfies Partial<Offering>

export const bonesDescriptor: EngineDescriptor = {
  rulesId: 'bones',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'Bones' },
  offerings: [
    { ...twoSeats, id: 'live', name: { en: 'Live' }, clocks: [5, 20, 30, 60] },
    { ...twoSeats, id: 'leisurely', name: { en: 'Leisurely' }, clocks: [3600, 43_200] },
  ],
}
