import { type BonesState, bones, rps } from '../../../engine/index.js'
import { chooseBonesMove } from '../chooseBonesMove.js'
import type { TableScript } from '../tableScripts.js'

/** One kind of the bots' tournaments. No two have the same game and size, by which a restart tells them apart. */
export type Fixture = Pick<TableScript, 'game' | 'engine' | 'stake' | 'clockSeconds' | 'strategy'> & {
  offeringId: string
  size: number
  /** In whole tokens, as is each match's `stake`. */
  entryFee: bigint
  prizeBps: readonly number[]
  /** What the worse seed of the first round's last match does. That match is never a bye. */
  mishap?: 'staysAway' | 'leaves'
}

const ofRps = { game: 'rps', engine: rps, stake: 0n, clockSeconds: 20, prizeBps: [6000, 2500, 1500] }
const ofBones = {
  game: 'bones',
  engine: bones,
  offeringId: 'live',
  stake: 2n,
  clockSeconds: 5,
  prizeBps: [7000, 3000],
  strategy: (state: BonesState) => chooseBonesMove(state),
}

/** Played in turn. The games alternate, as a profile is in one tournament of its game at a time. */
const fixtures: readonly Fixture[] = [
  { ...ofRps, offeringId: 'sudden-death', size: 6, entryFee: 10n, mishap: 'staysAway' },
  { ...ofBones, size: 3, entryFee: 25n },
  { ...ofRps, offeringId: 'first-to-two', size: 5, entryFee: 20n, mishap: 'leaves' },
  { ...ofBones, size: 5, entryFee: 15n, mishap: 'leaves' },
]

/** A config's contract may have the name of a built-in game, and is then deployed in its place. */
export function fixturesFor(games: readonly { name: string; contract: string | undefined }[]): Fixture[] {
  return fixtures.filter(({ game }) => !games.some(({ name, contract }) => contract && name === game))
}
