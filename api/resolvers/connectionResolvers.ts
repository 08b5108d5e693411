import type { PageInfo } from '../generated/resolvers.js'
import type { Connection } from '../paging/createConnection.js'

/** The fields that every connection type has. */
export const connectionResolvers = {
  async nodes<Row>({ page }: Connection<Row>): Promise<Row[]> {
    return (await page()).rows
  },
  async edges<Row>({ page, cursorOf }: Connection<Row>): Promise<{ cursor: string; node: Row }[]> {
    return (await page()).rows.map((node) => ({ cursor: cursorOf(node), node }))
  },
  async pageInfo<Row>({ page, cursorOf, hasPreviousPage }: Connection<Row>): Promise<PageInfo> {
    const { rows, hasNextPage, gaveUpAt } = await page()
    const [startCursor, endCursor] = [rows[0], gaveUpAt ?? rows.at(-1)].map((row) => (row ? cursorOf(row) : null))
    return { hasNextPage, hasPreviousPage, startCursor, endCursor }
  },
  totalCount<Row>({ count }: Connection<Row>): Promise<number> {
    return count()
  },
}
