import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { auditServer } from 'graphql-http'
import { zeroHash } from 'viem'
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { connect, dataOf, watch } from '../client/connect.js'
import { generateClient } from '../client/generateClient.js'
import { readExamples } from '../client/readExamples.js'
import { createCli, graphql } from '../support/cli.js'
import { playedHistory } from '../support/playedHistory.js'
import { createTournaments } from '../support/tournaments.js'

const examples = readExamples()
const operations = examples.flatMap((example) => example.operations)
const ofKind = (wanted) => operations.filter(({ kind }) => kind === wanted).map((one) => [one.place, one])

const cli = createCli()
let history
let url
let documents
let screens
/** What a reader would put in the place of an example's defaults, by the variable's name. */
let ownValues

async function startStack() {
  history = await playedHistory()
  const { chain, database } = history
  const cup = createTournaments(chain)
  await cup.join(await cup.create(), chain.players[0])
  const env = {
    RPC_URL: chain.rpcUrl.replace('http', 'ws'),
    HUB_ADDRESS: chain.hub,
    DATABASE_URL: database.url,
    KEEPER_PRIVATE_KEY: devKey('keeper'),
    API_MAX_RPS: '0',
  }
  url = `${await cli.start(['run'], env).url()}/graphql`
  const query = `{
    keeper { running } replayDivergences { totalCount } lobbies { nodes { phase waits { kind } } }
    profiles { totalCount }
    lobby(id: 1) { steps(first: 1) { nodes { transactionHash } } }
  }`
  const live = { waits: [{ kind: 'PLAYER_ACTION' }] }
  const indexed = {
    keeper: { running: true },
    profiles: { totalCount: 1 },
    replayDivergences: { totalCount: 1 },
    lobbies: { nodes: [live, live, { phase: 'RESOLVED' }] },
  }
  await vi.waitFor(async () => expect(await graphql(url, query)).toMatchObject(indexed), { timeout: 90_000 })
  const [{ transactionHash }] = (await graphql(url, query)).lobby.steps.nodes
  const [player] = chain.players
  ownValues = {
    hash: transactionHash,
    token: chain.token,
    game: chain.games.bones,
    me: player,
    player,
    address: player,
  }
}

beforeAll(async () => {
  await Promise.all([startStack(), generateClient(examples)])
  documents = (await import('../client/generated/examples.js')).documents
  screens = await import('../client/screens.js')
})

afterAll(() => cli.close().finally(() => history?.stop()))

function clientOver(transport) {
  const { client, close } = connect(url, transport)
  onTestFinished(close)
  return client
}

const valuesFor = ({ variables }) => Object.fromEntries(variables.map((name) => [name, ownValues[name]]))

/** No root field is null, nor is the lobby of a lobby's update. */
function expectData(data) {
  expect(Object.keys(data).filter((name) => data[name] === null || data[name][name] === null)).toEqual([])
}

it("passes graphql-http's audits", async () => {
  const results = await auditServer({ url })
  expect(results.length).toBeGreaterThan(50)
  const unmet = results.filter(({ status }) => status !== 'ok')
  expect(unmet.map(({ status, name, reason }) => `${status}: ${name}: ${reason}`)).toEqual([])
})

it('gives urql types that hold under a strict check', async () => {
  const tsc = promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'test/client'])
  const { stdout, code = 0 } = await tsc.catch((error) => error)
  expect({ stdout, code }).toEqual({ stdout: '', code: 0 })
})

it('finds queries and subscriptions in the docs, and nothing else', () => {
  expect(new Set(operations.map(({ kind }) => kind))).toEqual(new Set(['query', 'subscription']))
})

it.each(ofKind('query'))('answers the query at %s', async (_, operation) => {
  const client = clientOver('graphql-sse')
  const document = documents[operation.name]
  expect((await client.query(document, {})).error).toBeUndefined()
  expectData(dataOf(await client.query(document, valuesFor(operation))))
})

describe.each(['graphql-sse', 'graphql-ws'])('over %s', (transport) => {
  it.each(ofKind('subscription'))('starts the subscription at %s', async (_, operation) => {
    const client = clientOver(transport)
    const { seen, stop } = watch(client, documents[operation.name], valuesFor(operation))
    onTestFinished(stop)
    await expect.poll(seen).not.toEqual([])
    expectData(seen()[0])
  })

  it('lets a player watch a match, move in it, and wait until the move is indexed', async () => {
    const { chain, mocks } = history
    const client = clientOver(transport)
    const lobbyId = await chain.seatBones()
    await chain.writeHub(chain.owner, 'startLobby', lobbyId, '0x')
    await mocks.answer(lobbyId, zeroHash)
    const [id, [player]] = [String(lobbyId), chain.players]
    await expect.poll(() => screens.readMoves(client, id, player)).not.toEqual([])

    const steps = screens.watchSteps(client, id)
    onTestFinished(steps.stop)
    await expect.poll(steps.seen).toEqual([{ cause: 'CURRENT', step: 2 }])
    const [move] = await screens.readMoves(client, id, player)
    const { transactionHash } = await chain.writeHub(player, 'submitLobbyAction', lobbyId, move)
    const indexed = screens.watchTransaction(client, transactionHash)
    onTestFinished(indexed.stop)
    await expect.poll(indexed.seen).toEqual([id])
    await expect.poll(() => steps.seen().at(-1)).toEqual({ cause: 'CHANGED', step: 3 })
  })
})
