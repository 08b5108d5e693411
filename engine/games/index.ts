export * from './bones/bones.js'
export { type BonesBoard, type BonesColumn, type BonesColumnIndex, bonesScore } from './bones/bonesBoard.js'
export type { BonesConfig } from './bones/bonesConfig.js'
export * from './bones/bonesLegalMoves.js'
export type { BonesMove } from './bones/bonesMove.js'
export type { BonesSeat, BonesState } from './bones/bonesState.js'
export type { BonesView } from './bones/bonesView.js'
export * from './builtInEngines.js'
export { type Adventurer, type DelveEnding, type DelveStat, delveEndings, delveStats } from './delve/adventurer.js'
export * from './delve/delve.js'
export type { DelveConfig } from './delve/delveConfig.js'
export * from './delve/delveView.js'
export {
  type AttackPolicy,
  attackPolicies,
  delveInstructions,
  delveOpcodes,
  describeDelveInstruction,
  disassembleDelvePacket,
} from './delve/instructions.js'
export { delveSlots } from './delve/items.js'
export { type DelveMarket, defaultMarket, packMarket, parseMarket, parseMarketWord } from './delve/market.js'
export * from './delve/suggestPackets.js'
export * from './jackpot/jackpot.js'
export type { JackpotConfig } from './jackpot/jackpotConfig.js'
export type { JackpotState } from './jackpot/jackpotState.js'
export type { JackpotView } from './jackpot/jackpotView.js'
export * from './rps/rps.js'
export * from './rps/rpsCommitment.js'
export type { RpsConfig } from './rps/rpsConfig.js'
export type { RpsMove } from './rps/rpsMove.js'
export { type RpsPick, rpsPicks } from './rps/rpsPick.js'
export * from './rps/rpsSalt.js'
export type { RpsState } from './rps/rpsState.js'
export type { RpsSeatView, RpsView } from './rps/rpsView.js'
