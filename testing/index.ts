// `potkeeper/testing`: the conformance suite for a game's engine and contract.

export * from './conformance.js'
export type { Tally } from './contract/agreesWithContract.js'
export type { Check } from './createSuite.js'
export type { ConformanceOptions } from './parseOptions.js'
export type { Occasion } from './play/tables.js'
