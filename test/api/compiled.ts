import { describe, expect, it } from 'vitest'
import { addBones, addEntry, addLobbies, addSteps, alice, game } from './rows.js'
import { ask, codeOf, read, useOptions } from './serveApi.js'

describe('a query that repeats', () => {
  const page = '{ nodes { id } }'
  const cases = [
    [`query ($n: Int) { lobbies(first: $n) ${page} }`, [{}, { n: null }, { n: 1 }]],
    [`query ($o: LobbyOrder = ID_DESC) { lobbies(orderBy: $o) ${page} }`, [{}, { o: null }, { o: 'ID_ASC' }]],
    [
      `query ($w: LobbyFilter) { lobbies(where: $w) ${page} }`,
      [{}, { w: { game: ` ${game.toUpperCase()}`, phases: 'RESOLVED' } }],
    ],
    [
      `query ($p: BigInt = "5") { lobbies(where: { maxPot: $p, game: "${game}" }) ${page} }`,
      [{}, { p: null }, { p: 0 }],
    ],
    [`query ($p: LobbyPhase!) { lobbies(where: { phases: [$p] }) ${page} }`, [{ p: 'RESOLVED' }]],
    ['query ($id: BigInt = 2) { lobby(id: $id) { id } }', [{}, { id: '1' }, { id: 99 }]],
    ['query ($id: BigInt! = 2) { lobby(id: $id) { id } }', [{}, { id: '1' }]],
    [
      'query ($on: Boolean!) { lobby(id: 1) { ...f @skip(if: $on) id } } fragment f on Lobby { id pot }',
      [{ on: true }],
    ],
    ['{ lobby(id: 1) { __proto__: game { toString: address } constructor: seats } }', [{}]],
    [
      '{ a: lobby(id: 1) { ...f ... { steps { totalCount } } } b: lobby(id: 2) { ...f } } fragment f on Lobby { __typename view steps { nodes { step } } }',
      [{}],
    ],
    ['{ lobby(id: 1) { id view(seat: -1) } other: lobby(id: 2) { steps(after: "x") { totalCount } } }', [{}]],
    [`{ lobby(id: "1") { key config } lobbies(where: { key: "0x" }, after: "'\`\${1}\\"") ${page} }`, [{}]],
  ]

  it('is answered the same once it is compiled', async () => {
    await addBones({ phase: 'RESOLVED', pot: 1n }, {})
    await Promise.all([addEntry(1n, alice), addSteps(1n, ['START'])])
    async function answers(compileAfter) {
      useOptions({ compileAfter })
      const all = []
      for (const [query, variants] of cases) {
        for (const given of variants) {
          const { data, errors } = await ask(query, given)
          // The order of fields matters, and that of errors does not.
          all.push([JSON.stringify(data), new Set(errors)])
        }
      }
      return all
    }
    expect(await answers(0)).toEqual(await answers(Number.POSITIVE_INFINITY))
  })

  it.each([0, Number.POSITIVE_INFINITY])(
    'leaves no rejection unheard if items fail apart (%d)',
    async (compileAfter) => {
      useOptions({ compileAfter })
      await addLobbies({ phase: 'RESOLVED' }, { id: 2n })
      await addSteps(1n, ['START'])
      const { lobby } = await read('{ lobby(id: 1) { steps { pageInfo { endCursor } } } }')
      // Lobby 2 refuses the first cursor at once. Lobby 1 refuses the second, which counts once `waits` is in.
      const steps = `steps(after: "${lobby.steps.pageInfo.endCursor}") { __typename }`
      const query = `{ lobbies { nodes { ${steps} waits { kind } claims(after: "x") { totalCount } } } }`
      expect(await codeOf(query)).toBe('BAD_CURSOR')
    },
  )
})
