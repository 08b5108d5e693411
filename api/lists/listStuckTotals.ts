import { type StuckTotal, stuckTotals } from '../../db/readStuck.js'
import type { List } from '../paging/list.js'

export const listStuckTotals = (): List<StuckTotal> => ({
  name: 'stuckTotals',
  rows: stuckTotals,
  key: [{ column: 'token', type: 'text' }],
})
