import { pad, zeroAddress } from 'viem'
import { afterAll, beforeAll, describe, it } from 'vitest'
import { playBones } from './outside/playBones.js'
import { abi, STAKE, seatPlayers } from './outside/seatPlayers.js'
import { startStack } from './outside/startStack.js'
import { graphql } from './support/cli.js'

// Everything here goes through viem and HTTP, as an outside program would. It imports none of Potkeeper's code.

const undos = []
let stack
beforeAll(async () => {
  stack = await startStack((undo) => undos.unshift(undo))
})
afterAll(async () => {
  for (const undo of undos) await undo()
})

const coreQuery = (id, game, participant) => `query {
  status { chainId hub headBlock indexedBlock eventCount }
  lobby(id: "${id}") {
    id phase step pot config gameState opener
    game { address }
    token { address symbol decimals }
    participants { nodes { address totalStake refunded } }
    contributions { nodes { contributionId participant amount positionId cumulativePot } }
    steps { nodes { step actor data transactionHash } }
    waits { kind actor subject dueAt forfeitAt }
    settlement { mode fee distributable remaining winner deferred }
    replay { status }
  }
  lobbies(where: { phase: RESOLVED, game: "${game}", participant: "${participant}" }, first: 20) { totalCount nodes { id } }
  replayDivergences(where: { lobbyId: "${id}" }) { totalCount nodes { lobbyId step kind diff } }
}`

async function divergencesOf({ id }) {
  const query = `{ replayDivergences(where: { lobbyId: "${id}" }) { nodes { step kind transactionHash } } }`
  return (await graphql(stack.graphqlUrl, query)).replayDivergences.nodes
}

/** Dice may, very rarely, offer no knock-out in a whole match. */
async function playWithKnockOut(seating, options) {
  for (;;) {
    const match = await seatPlayers(stack, seating)
    const [knockOut] = await playBones(match, options)
    if (knockOut) return { match, knockOut }
  }
}

describe.concurrent('the whole system', () => {
  it('pays the winner of a match that both players walk away from, and tells the story', async ({ expect }) => {
    const match = await seatPlayers(stack, { table: 0, turnSeconds: 60 })
    const { id, players, client } = match
    const before = await match.balances()
    await expect.poll(() => match.read('waits { kind }')).toEqual({ waits: [{ kind: 'PLAYER_ACTION' }] })
    const [{ actor: loser }] = (await match.read('waits { actor }')).waits
    const winner = players.find((player) => player !== loser)

    await client.increaseTime({ seconds: 3 * 60 + 1 })

    await expect
      .poll(() => match.read('phase replay { status }'))
      .toEqual({ phase: 'RESOLVED', replay: { status: 'VERIFIED' } })
    const feeBps = await client.readContract({ address: stack.hub, abi, functionName: 'feeBps' })
    const pot = 2n * STAKE
    const fee = (pot * BigInt(feeBps)) / 10_000n
    expect(fee).toBeGreaterThan(0n)
    expect(await match.balances()).toEqual(players.map((one, seat) => before[seat] + (one === winner ? pot - fee : 0n)))

    const decimal = expect.stringMatching(/^[1-9]\d*$/)
    const shouted = (address) => `0x${address.slice(2).toUpperCase()}`
    const query = coreQuery(id, shouted(stack.games.bones), shouted(winner))
    await expect
      .poll(() => graphql(stack.graphqlUrl, query))
      .toMatchObject({
        status: { hub: stack.hub, headBlock: decimal, indexedBlock: decimal, eventCount: decimal },
        lobby: {
          id: `${id}`,
          phase: 'RESOLVED',
          step: 3,
          pot: `${pot}`,
          config: match.config,
          opener: players[0],
          game: { address: stack.games.bones },
          token: { address: stack.token, symbol: expect.any(String), decimals: 18 },
          participants: { nodes: players.map((address) => ({ address, totalStake: `${STAKE}`, refunded: false })) },
          contributions: {
            nodes: players.map((participant, seat) => ({
              participant,
              amount: `${STAKE}`,
              positionId: pad(`0x0${seat}`),
              cumulativePot: `${STAKE * BigInt(seat + 1)}`,
            })),
          },
          steps: {
            nodes: [
              { step: 1, actor: players[0] },
              { step: 2 },
              { step: 3, actor: expect.not.toBeOneOf([...players, zeroAddress, null]) },
            ],
          },
          waits: [],
          settlement: {
            mode: 'IMMEDIATE',
            fee: `${fee}`,
            distributable: `${pot - fee}`,
            remaining: '0',
            winner,
            deferred: false,
          },
          replay: { status: 'VERIFIED' },
        },
        lobbies: { totalCount: 1, nodes: [{ id: `${id}` }] },
        replayDivergences: { totalCount: 0, nodes: [] },
      })
  })

  it('finds a drifted match DIVERGED at exactly the first step where a die should have gone', async ({ expect }) => {
    const seating = { table: 1, game: stack.games.bonesDrifted }
    const { match, knockOut } = await playWithKnockOut(seating, { stopAtKnockOut: true })
    await expect.poll(() => match.read('replay { status }')).toEqual({ replay: { status: 'DIVERGED' } })
    expect(await divergencesOf(match)).toEqual([{ ...knockOut, kind: 'STATE' }])
  })

  it('verifies an honest match that is played out, with a knock-out in it', async ({ expect }) => {
    const { match } = await playWithKnockOut({ table: 2 })
    await expect
      .poll(() => match.read('phase replay { status }'))
      .toEqual({ phase: 'RESOLVED', replay: { status: 'VERIFIED' } })
    expect(await divergencesOf(match)).toEqual([])
  })

  it('answers /health, /ready and /metrics on every process', async ({ expect }) => {
    for (const url of stack.urls) {
      expect(await (await fetch(`${url}/health`)).json()).toEqual({ alive: true })
      await expect.poll(async () => (await fetch(`${url}/ready`)).status).toBe(200)
      await expect.poll(async () => (await fetch(`${url}/metrics`)).text()).toMatch(/^potkeeper_ready 1$/m)
    }
  })
})
