/** Each lobby's rows, in the order of `ids`, as a DataLoader wants them. */
export function groupByLobby<Row extends { lobbyId: bigint }>(ids: readonly bigint[], rows: Row[]): Row[][] {
  const groups = new Map(ids.map((id): [bigint, Row[]] => [id, []]))
  for (const row of rows) groups.get(row.lobbyId)?.push(row)
  return ids.map((id) => groups.get(id) ?? [])
}
