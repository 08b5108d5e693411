import { type BonesMove, type BonesState, bonesLegalMoves } from '../../engine/index.js'

/** What `count` dice of a face score in one column. */
const worth = (face: number, count: number): number => face * count * count

/** The move that adds most to the lead of the seat to act. Among equals, the one in the emptiest column. */
export function chooseBonesMove(
  state: BonesState,
  { seeksKnockOut = false }: { seeksKnockOut?: boolean } = {},
): BonesMove | undefined {
  const { turn, die, boards } = state
  const [own, facing] = turn === 0 ? boards : [boards[1], boards[0]]

  function merit(move: BonesMove): number {
    if (move.kind === 'ROLL' || die === null) return 0
    const matching = own[move.column].filter((face) => face === die).length
    const knockedOut = facing[move.column].filter((face) => face === die).length
    const gain = worth(die, matching + 1) - worth(die, matching) + worth(die, knockedOut)
    return (seeksKnockOut && knockedOut > 0 ? 1000 : 0) + gain - own[move.column].length / 10
  }

  return bonesLegalMoves({ phase: 'WAITING_PLAYER_ACTION', state }).sort((a, b) => merit(b) - merit(a))[0]
}
