import { expect, it } from 'vitest'
import { parseListens } from './parseListens.js'

const channelsOf = (sql: string) => parseListens(sql).changes.map(({ channel }) => channel)

it('reads names as Postgres does', () => {
  const sql = `LISTEN Jobs; listen"Mixed ""Case"; listen ÉA; listen ${'é'.repeat(40)}`
  expect(channelsOf(sql)).toEqual(['jobs', 'Mixed "Case', 'Éa', 'é'.repeat(31)])
})

it('looks past comments, and not into them or into strings', () => {
  const sql = `-- ; listen a
    /* /* nested */ ; listen b; */ listen /* here */ c;
    select '; listen d;', E'\\'; listen e;', $x$ $$; listen f; $x$, "; listen g;", $1, listen; listen h`
  expect(channelsOf(sql)).toEqual(['c', 'h'])
})

it('points each UNLISTEN at an unused channel', () => {
  expect(parseListens('UNLISTEN *; notify a; unlisten "B"')).toEqual({
    changes: [
      { listen: false, channel: undefined },
      { listen: false, channel: 'B' },
    ],
    sql: 'UNLISTEN " "; notify a; unlisten " "',
  })
})

it.each(["'", "E'", '$$', '/*', '"'])('gets through megabytes of text that open with %s and never close', (quote) => {
  expect(channelsOf(`listen a; select ${quote}${'\\\\ listen b; '.repeat(1_000_000)}`)).toEqual(['a'])
})
