import type { EngineDescriptor, Offering } from '../../game/descriptor.js'

const noSeats = { seatCounts: [], timeoutPolicy: 'NONE', undo: false } satisfies Partial<Offering>

/** An offering's clock is the length of the window. */
export const jackpotDescriptor: EngineDescriptor = {
  rulesId: 'jackpot',
  rulesVersion: 1,
  build: '1.0.0',
  name: { en: 'Jackpot' },
  offerings: [
    { ...noSeats, id: 'flash', name: { en: 'Flash' }, clocks: [10, 60, 300] },
    { ...noSeats, id: 'grand', name: { en: 'Grand' }, clocks: [3600, 86_400, 604_800] },
  ],
}
