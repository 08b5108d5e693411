import { fileURLToPath } from 'node:url'
import { maxUint256 } from 'viem'
import { pushflipParties, pushflipWithAnyProof } from './pushflipParties.mjs'

const YEAR = 365n * 86_400n
const largestStake = maxUint256 / 2n

/** Configs at and just past each limit in docs/games.md, transcripts.md and pushflip.md, which no offering comes near. */
const configs = {
  bones: ({ stake }) => [
    { requiredStake: largestStake, turnSeconds: 5 },
    { requiredStake: stake, turnSeconds: 65_535 },
    { requiredStake: largestStake + 1n, turnSeconds: 5 },
    { requiredStake: stake, turnSeconds: 4 },
  ],
  rps: ({ stake }) => [
    { requiredStake: largestStake, windowSeconds: 5, winsNeeded: 1 },
    { requiredStake: stake, windowSeconds: 65_535, winsNeeded: 9 },
    { requiredStake: largestStake + 1n, windowSeconds: 5, winsNeeded: 1 },
    { requiredStake: stake, windowSeconds: 4, winsNeeded: 1 },
    { requiredStake: stake, windowSeconds: 5, winsNeeded: 10 },
  ],
  jackpot({ stake, opener, now }) {
    const usual = { opensAt: now, closesAt: now + 60n, minimumStake: stake || 1n, admin: opener }
    return [
      { ...usual, opensAt: now - 4n, closesAt: now + 1n },
      { ...usual, opensAt: 0n, closesAt: now + YEAR },
      // A pot of this size makes one word in four be hashed again.
      { ...usual, minimumStake: maxUint256 / 8n },
      { ...usual, opensAt: now + 30n, admin: `0x${'ad'.repeat(20)}` },
      { ...usual, closesAt: now + 4n },
      { ...usual, opensAt: now - 5n, closesAt: now },
      { ...usual, closesAt: now + YEAR + 1n },
      { ...usual, opensAt: 2n ** 64n - 1n },
    ]
  },
  delve({ stake }) {
    const marketOf = (density) => Array.from({ length: 101 }, (_, place) => density(place))
    const usual = { requiredStake: stake, clockSeconds: 5, seats: 2, rounds: 8, market: marketOf(() => 32) }
    return [
      usual,
      { ...usual, requiredStake: maxUint256 / 4n, seats: 4, rounds: 1 },
      { ...usual, clockSeconds: 65_535, rounds: 32, market: marketOf((place) => place % 33) },
      { ...usual, seats: 3, market: marketOf(() => 0) },
      { ...usual, requiredStake: maxUint256 / 4n + 1n },
      { ...usual, clockSeconds: 4 },
      ...[1, 5].map((seats) => ({ ...usual, seats })),
      ...[0, 33].map((rounds) => ({ ...usual, rounds })),
    ]
  },
  pushflip({ stake, dealer }) {
    const unit = stake / 100n || 1n
    const usual = { dealer, dealerPay: 0n, unit, seatCount: 4, turnSeconds: 11, dealerSeconds: 10 }
    return [
      usual,
      { ...usual, dealerPay: 50n * unit, seatCount: 2, turnSeconds: 65_535, dealerSeconds: 65_535 },
      { ...usual, unit: 2n ** 224n, dealerPay: 50n * 2n ** 224n, turnSeconds: 13 },
      ...[0n, 2n ** 224n + 1n].map((unit) => ({ ...usual, unit })),
      ...['0', 'dead'].map((digits) => ({ ...usual, dealer: `0x${digits.padStart(40, '0')}` })),
      ...[1, 5].map((seatCount) => ({ ...usual, seatCount })),
      { ...usual, dealerPay: 50n * unit + 1n },
      { ...usual, turnSeconds: 4 },
      { ...usual, dealerSeconds: 9 },
    ]
  },
}

/** A built-in game's options for the suite. `bytecodes` is devnet/generated/bytecode, from the source or the build. */
export function suiteOf(engine, bytecodes) {
  const { rulesId } = engine.descriptor
  const folder = (path) => fileURLToPath(new URL(`../../${path}/${rulesId}`, import.meta.url))
  const suite = { engine, media: folder('media'), golden: folder('test/golden'), configs: configs[rulesId] }
  if (rulesId !== 'pushflip') return { ...suite, contract: bytecodes[`${rulesId}Bytecode`] }
  return { ...suite, parties: pushflipParties, contract: (deploy) => pushflipWithAnyProof(bytecodes, deploy) }
}
