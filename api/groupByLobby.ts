/** The rows of each id, in the order of `ids`, as a DataLoader wants them. */
export function groupRows<Row>(ids: readonly bigint[], rows: Row[], idOf: (row: Row) => bigint): Row[][] {
  const groups = new Map(ids.map((id): [bigint, Row[]] => [id, []]))
  for (const row of rows) groups.get(idOf(row))?.push(row)
  return ids.map((id) => groups.get(id) ?? [])
}

export const groupByLobby = <Row extends { lobbyId: bigint }>(ids: readonly bigint[], rows: Row[]): Row[][] =>
  groupRows(ids, rows, ({ lobbyId }) => lobbyId)
