export type Seat = 0 | 1

/** Seven columns, each the seats of its discs from the bottom up. */
export type Board = readonly (readonly Seat[])[]

export const rows = 6
export const emptyBoard: Board = [[], [], [], [], [], [], []]

const directions = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
] as const

export const openColumns = (board: Board): number[] =>
  board.flatMap((discs, column) => (discs.length < rows ? [column] : []))

export const withDisc = (board: Board, column: number, seat: Seat): Board =>
  board.map((discs, index) => (index === column ? [...discs, seat] : discs))

export function hasFour(board: Board, seat: Seat): boolean {
  const startsLine = (column: number, row: number): boolean =>
    directions.some(([right, up]) => [0, 1, 2, 3].every((n) => board[column + n * right]?.[row + n * up] === seat))
  return board.some((discs, column) => discs.some((_, row) => startsLine(column, row)))
}
