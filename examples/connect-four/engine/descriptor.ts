import type { EngineDescriptor, Offering } from 'potkeeper/engine'

const twoSeats = {
  seatCounts: [2],
  clocks: [10, 30, 300],
  timeoutPolicy: 'SKIP',
  seatColours: [
    { key: 'red', name: { en: 'Red' }, hex: '#d9382e' },
    { key: 'yellow', name: { en: 'Yellow' }, hex: '#f5c518' },
  ],
} satisfies Partial<Offering>

export const descriptor: EngineDescriptor = {
  rulesId: 'connect-four',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'Connect Four' },
  offerings: [
    { ...twoSeats, id: 'classic', name: { en: 'Classic' }, undo: false },
    { ...twoSeats, id: 'friendly', name: { en: 'Friendly' }, undo: true },
  ],
}
