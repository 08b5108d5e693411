import { describe, expect, it } from 'vitest'
import { bones } from '../../engine/index.js'
import { addBones, alice, bob, range } from './rows.js'
import { ask, seen, useEngines } from './serveApi.js'

const fail = (thrown) => () => {
  throw thrown
}
const cyclic = { next: [] }
cyclic.next.push(cyclic)
const nest = (depth, wrap) => range(depth).reduce(wrap, 0)
function* endless() {
  for (;;) yield 'x'.repeat(100)
}
const selections = { legalMoves: 'legalMoves(seat: 1) { data }', outcome: 'outcome { reason }' }
const [ERROR, TOO_LARGE] = ['ENGINE_ERROR', 'ENGINE_ANSWER_TOO_LARGE']

describe('a faulty engine', () => {
  it.each([
    ['throws', 'view', fail(new Error('No\u001b board.')), ERROR, /^bones@1\+\S+ failed on lobby 1: No board\.$/],
    ['throws what is no error', 'view', fail(null), ERROR, /lobby 1: null/],
    ['returns a cycle', 'view', () => cyclic, ERROR, /contains itself/],
    ['nests too deep', 'view', () => nest(65, (inner) => [inner]), ERROR, /more than 64 deep/],
    ['returns a promise', 'view', async () => fail(new Error('Late.'))(), ERROR, /promise/],
    ['returns NaN', 'view', () => ({ score: Number.NaN }), ERROR, /NaN, not plain data/],
    ['returns a huge text', 'view', () => 'x'.repeat(1_000_000), TOO_LARGE, /more than 1000000 characters/],
    ['returns what doubles', 'view', () => nest(40, (inner) => [inner, inner]), TOO_LARGE, /for lobby 1/],
    ['never ends a list', 'view', endless, TOO_LARGE, /for lobby 1/],
    ['lists too many moves', 'legalMoves', () => Array(5001).fill({ kind: 'ROLL' }), TOO_LARGE, /5001 moves/],
    ['lists a move that it cannot encode', 'legalMoves', () => [{ kind: 'FLY' }], ERROR, /not a Bones move/],
    ['gives half a seat', 'seatsToAct', () => [0.5], ERROR, /0: must be a whole number/],
    ['gives a negative stake', 'entryStake', () => -1n, ERROR, /its answer: must be/],
    ['ranks a name', 'outcome', () => ({ ranking: [['Al']], reason: 'WON' }), ERROR, /ranking.0.0: must be an address/],
  ])('that %s fails only its field', async (_case, field, member, code, message) => {
    useEngines([{ ...bones, [field]: member }])
    await addBones()
    const { data, errors } = await ask(`{ lobby(id: 1) { ${selections[field] ?? field} seats step } }`)
    expect(data).toEqual({ lobby: { [field]: null, seats: [alice, bob], step: 1 } })
    expect(errors).toMatchObject([
      { path: ['lobby', field], extensions: { code }, message: expect.stringMatching(message) },
    ])
    expect(seen.logged).toEqual([])
  })

  it("that cannot read one lobby's state still reads its config, and the other lobbies", async () => {
    await addBones({ gameState: '0x02' })
    const { data, errors } = await ask('{ lobbies { nodes { offering { id } seatsToAct } } }')
    expect(data.lobbies.nodes).toEqual([[1], null].map((seatsToAct) => ({ offering: { id: 'live' }, seatsToAct })))
    expect(errors).toMatchObject([{ path: ['lobbies', 'nodes', 1, 'seatsToAct'], extensions: { code: ERROR } }])
  })

  it('cannot make a response of any size out of long answers, nor crowd out the short ones', async () => {
    useEngines([{ ...bones, view: () => 'x'.repeat(990_000) }])
    await addBones(...range(21).map(() => ({})))
    const { data, errors } = await ask('{ lobbies { nodes { view seatsToAct } } }')
    expect(data.lobbies.nodes.map(({ seatsToAct }) => seatsToAct)).toEqual(Array(22).fill([1]))
    expect(data.lobbies.nodes.filter(({ view }) => view !== null).length).toBe(20)
    expect(errors.map(({ extensions }) => extensions.code)).toEqual([TOO_LARGE, TOO_LARGE])
  })
})
