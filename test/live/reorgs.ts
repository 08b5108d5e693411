import { describe, expect, it } from 'vitest'
import { requestRebuild } from '../../db/followLog.js'
import { chain, database, enter, fork, live, openBones, startAnother, synced } from './stage.js'
import { until } from './startLive.js'

const LOBBY = `subscription ($id: BigInt!, $resume: String) {
  lobby(id: $id, resume: $resume) { cause reorged resume lobby { pot participants { nodes { address } } } }
}`
const seated = (...addresses) => ({ participants: { nodes: addresses.map((address) => ({ address })) } })
const flags = ({ results }) => results.map(({ data }) => Object.values(data)[0].reorged)

describe('a reorg', () => {
  it('is told once to those whom it took something from, here and after a reconnect elsewhere', async () => {
    const [alice, bob, carol] = chain.players
    const [id, other] = [String(await openBones(alice)), String(await openBones(carol))]
    const reorg = await fork()
    await enter(BigInt(id), alice)
    await synced()
    const player = (address) => live.watch(`subscription { player(address: "${address}") { reorged } }`)
    const list = (where) => live.watch(`subscription { lobbies(where: { ${where} }) { reorged } }`)
    const [lobby, untouched] = [live.watch(LOBBY, { id }, 'ws'), live.watch(LOBBY, { id: other })]
    const hit = [player(alice), list(`opener: "${alice}"`), list('phase: WAITING_FOR_PLAYERS')]
    const spared = [player(carol), list(`opener: "${carol}"`), list('phase: RESOLVED')]
    const [before] = await Promise.all([lobby, untouched, ...hit, ...spared].map((one) => one.next()))
    expect(before.lobby).toMatchObject(seated(alice))

    // As many events come as went, so the log's length and the pot are what they were.
    await reorg(() => enter(BigInt(id), bob))
    await until(() => expect(lobby.results.at(-1).data.lobby.lobby).toMatchObject(seated(bob)))
    for (const one of hit) await until(() => expect(flags(one)).toContain(true))
    await live.settled()
    const after = lobby.results.at(-1).data.lobby
    expect(after.lobby).toEqual({ pot: before.lobby.pot, ...seated(bob) })
    for (const one of [lobby, ...hit]) expect(flags(one).filter(Boolean)).toEqual([true])
    for (const one of [untouched, ...spared]) expect(flags(one)).toEqual([false])

    const elsewhere = await startAnother()
    const resumed = (id, { resume }) => elsewhere.watch(LOBBY, { id, resume }).next()
    expect(await resumed(id, before)).toMatchObject({ cause: 'CURRENT', reorged: true, lobby: seated(bob) })
    expect(await resumed(id, after)).toMatchObject({ cause: 'CURRENT', reorged: false })
    expect(await resumed(other, before)).toMatchObject({ reorged: false })

    // As an EventSource does it: the first URL again, with a newer header.
    const variables = JSON.stringify({ id, resume: after.resume })
    const headers = { accept: 'text/event-stream', 'last-event-id': before.resume }
    const { body } = await fetch(`${elsewhere.url}?${new URLSearchParams({ query: LOBBY, variables })}`, { headers })
    let text = ''
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      text += chunk
      if (text.endsWith('}\n\n')) break
    }
    expect(text).toContain(`event: next\nid: ${after.resume}\ndata: {"data":{"lobby":{"cause":"CURRENT","reorged":true`)
  })

  it('takes a lobby away, and reaches stock clients that reconnect by themselves', async () => {
    const reorg = await fork()
    const id = String(await openBones())
    const first = await startAnother()
    const port = first.server.address().port
    let reopen
    const reopened = new Promise((resolve) => {
      reopen = resolve
    })
    const retrying = { retryAttempts: 5, retry: () => reopened, retryWait: () => reopened }
    const updates = ['sse', 'ws'].map((transport) => {
      const [variables, seen] = [{ id, resume: null }, []]
      const next = ({ data }) => {
        variables.resume = data.lobby.resume
        seen.push(data.lobby)
      }
      first.connect[transport](retrying).subscribe({ query: LOBBY, variables }, { next, error() {}, complete() {} })
      return seen
    })
    await until(() => expect(updates.flat()).toHaveLength(2))
    await first.close()
    await reorg()
    await startAnother({ port })
    reopen()
    await until(() => expect(updates.flat()).toHaveLength(4))
    for (const seen of updates) expect(seen[1]).toMatchObject({ cause: 'CURRENT', reorged: true, lobby: null })
  })

  it('is not what a rebuild is, nor a fork of empty blocks', async () => {
    const id = String(await openBones())
    const reorg = await fork()
    await chain.client.mine({ blocks: 2 })
    await synced()
    const lobby = live.watch(LOBBY, { id })
    const { resume } = await lobby.next()
    await reorg()
    for (const name of ['projection', 'replay']) await requestRebuild(database.db, name)
    await synced()
    await until(() => expect(live.seen.reads).toBeGreaterThan(1))
    await live.settled()
    expect(lobby.untaken()).toEqual([])
    expect(await live.watch(LOBBY, { id, resume }).next()).toMatchObject({ reorged: false, resume })
  })
})
