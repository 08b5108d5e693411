/** Up to three dice, in the order in which they were placed. */
export type BonesColumn = readonly number[]
export type BonesBoard = readonly [BonesColumn, BonesColumn, BonesColumn]
export type BonesColumnIndex = 0 | 1 | 2

export const columnHeight = 3
export const columnIndexes: readonly BonesColumnIndex[] = [0, 1, 2]
export const emptyBoard: BonesBoard = [[], [], []]

/**
 * A board's total: in each column, every face times its count times its count.
 *
 * @example
 * bonesScore([[4, 1, 4], [6], []]) // 4 × 2 × 2 + 1 + 6 = 23
 */
export function bonesScore(board: BonesBoard): number {
  let total = 0
  for (const column of board) {
    for (const die of column) total += die * column.filter((other) => other === die).length
  }
  return total
}

/** The columns with room for a die, from the left. A board with none is full. */
export function openColumns(board: BonesBoard): BonesColumnIndex[] {
  return columnIndexes.filter((index) => board[index].length < columnHeight)
}

function withColumn(board: BonesBoard, index: BonesColumnIndex, column: BonesColumn): BonesBoard {
  return [index === 0 ? column : board[0], index === 1 ? column : board[1], index === 2 ? column : board[2]]
}

export function addDie(board: BonesBoard, index: BonesColumnIndex, die: number): BonesBoard {
  return withColumn(board, index, [...board[index], die])
}

/** Takes every die of this face out of a column. The others close up, in order. */
export function knockOut(board: BonesBoard, index: BonesColumnIndex, face: number): BonesBoard {
  const survivors = board[index].filter((die) => die !== face)
  return withColumn(board, index, survivors)
}
