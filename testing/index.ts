// `potkeeper/testing`: the conformance suite for a game's engine and contract.

export * from './conformance.js'
export type { Tally } from './contract/agreesWithContract.js'
export type { Check } from './createSuite.js'
export type { ConformanceOptions, ContractMaker } from './parseOptions.js'
export type { Random } from './play/createRandom.js'
export type { Parties, PartyCall } from './play/partyCalls.js'
export type { Occasion } from './play/tables.js'
