import type { EngineDescriptor, Offering } from '../../game/descriptor.js'

const table = {
  seatCounts: [2, 3, 4],
  timeoutPolicy: 'SKIP',
  undo: false,
  seatColours: [
    { key: 'ember', name: { en: 'Ember' }, hex: '#e8873a' },
    { key: 'moss', name: { en: 'Moss' }, hex: '#5aa469' },
    { key: 'frost', name: { en: 'Frost' }, hex: '#5fa8dc' },
    { key: 'amethyst', name: { en: 'Amethyst' }, hex: '#a076d0' },
  ],
} satisfies Partial<Offering>

export const offeringRounds: Readonly<Record<string, number>> = { dash: 4, expedition: 32 }

export const delveDescriptor: EngineDescriptor = {
  rulesId: 'delve',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'Delve' },
  offerings: [
    { ...table, id: 'dash', name: { en: 'Dash' }, clocks: [5, 20, 30, 60] },
    { ...table, id: 'expedition', name: { en: 'Expedition' }, clocks: [30, 60, 300, 3600] },
  ],
}
