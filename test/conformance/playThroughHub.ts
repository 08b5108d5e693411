import assert from 'node:assert/strict'
import { encodeFunctionData, getAddress, toHex } from 'viem'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { solidityContext } from '../../engine/game/solidityContext.js'
import {
  burnAddress,
  decodeHubEvent,
  emptyTail,
  foldLobby,
  listClaims,
  nextDigest,
  pvpHubAbi,
  splitPot,
} from '../../engine/index.js'
import { askEngine, isForwarded } from '../../testing/play/askEngine.js'
import { cast } from '../../testing/play/cast.js'
import { createRandom } from '../../testing/play/createRandom.js'
import { listProbes } from '../../testing/play/listProbes.js'
import { contextAt, historyOf, participantsOf } from '../../testing/play/position.js'
import { patron } from './pushflipParties.mjs'
import { PURSE } from './startHubChain.js'

/** The hub's function that leads to a call's hook. The provider's address answers, so that the seed picks the luck. */
function hubCallFor(chain, { table, lobby }, { hook, actor, stake, claimId, data, config }, requestId) {
  const game = chain.games[table.engine.descriptor.rulesId]
  const [functionName, ...args] = {
    onLobbyOpen: ['openLobby', game, lobby.token, config ?? lobby.config, data, []],
    onEntry: ['enterLobby', lobby.id, stake, data],
    onLobbyStart: ['startLobby', lobby.id, data],
    onPlayerAction: ['submitLobbyAction', lobby.id, data],
    onRandomness: ['fulfillRandomness', requestId, data],
    canCancel: ['cancelLobby', lobby.id, data],
    getClaim: ['claimWinnings', lobby.id, claimId, data],
  }[hook]
  const from = hook === 'onRandomness' ? chain.provider : actor
  return { from, to: chain.hub, data: encodeFunctionData({ abi: pvpHubAbi, functionName, args }) }
}

function extend(tail, log) {
  const digest = nextDigest(tail.digest, { ...log, blockNumber: BigInt(log.blockNumber) })
  const event = decodeHubEvent(log)
  assert.deepEqual([event.seq, event.digest], [tail.count, digest])
  return { count: tail.count + 1n, digest }
}

/** The hub must take the probes that the engine does, unless it has its own reason not to. */
async function tryProbes(chain, position, requestId, random) {
  const probes = listProbes(position, 'few', random).filter(
    ({ hook, stake = 0n }) => hook !== 'liveness' && stake < PURSE / 2n,
  )
  await Promise.all(
    probes.map(async (call) => {
      const params = [hubCallFor(chain, position, call, requestId), 'latest', {}, { time: toHex(call.time) }]
      const isAccepted = await chain.rpc.request('eth_call', params).then(
        () => true,
        (error) => (isExecutionFailure(error) ? false : Promise.reject(error)),
      )
      const expected = isForwarded(position, call) && askEngine(position, call).ok
      assert.equal(isAccepted, expected, `whether the hub takes the ${call.label} after call ${position.depth}`)
    }),
  )
}

/** The transactions that empty an ended lobby. */
function payouts(chain, match) {
  const { lobby, recipients, table } = match
  const fromStranger = (functionName, ...args) => {
    return { from: cast.stranger, to: chain.hub, data: encodeFunctionData({ abi: pvpHubAbi, functionName, args }) }
  }
  if (lobby.phase === 'CANCELLED') return participantsOf(match).map((one) => fromStranger('claimRefund', lobby.id, one))
  const claims = recipients.length === 1 ? [] : listClaims(table.engine, contextAt(match), recipients)
  return claims.map(({ claimId }) => fromStranger('claimWinnings', lobby.id, claimId, '0x'))
}

/**
 * Mines one of the suite's matches on the hub, pays it out, and returns its log entries. After every transaction the
 * events' fold must be the suite's lobby and the hub's, and their digests must lead to the hub's tail.
 */
export async function playThroughHub(chain, match) {
  await chain.equipOnce([chain.provider, cast.host, cast.stranger, cast.players[0], ...participantsOf(match)])
  if (match.table.parties) await chain.equipOnce([cast.dealer, patron, burnAddress])
  const history = await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: toHex(0) }])
  const balanceBefore = await chain.balanceOf(chain.hub)
  const random = createRandom('probes')
  const entries = []
  let tail = history.reduce(extend, emptyTail(chain.chainId, chain.hub))
  let [header, requestId] = []

  async function mine(transaction, time, expected, where) {
    await chain.client.setNextBlockTimestamp({ timestamp: time })
    const { logs, events, blockNumber, transactionHash } = await chain.transact(transaction.from, transaction)
    tail = logs.reduce(extend, tail)
    for (const event of events) {
      entries.push({ position: event.seq, blockNumber, transactionHash, event })
      header = foldLobby(header, entries.at(-1)).header
      if (event.name === 'RandomnessRequested') requestId = event.requestId
    }
    const [lobby, logTail] = await Promise.all([chain.readHub('getLobby', header.id), chain.readHub('logTail')])
    const { opener, token } = header
    assert.deepEqual(solidityContext(header), solidityContext(expected), where)
    assert.deepEqual(lobby, { ...solidityContext(header), opener: getAddress(opener), token: getAddress(token) }, where)
    assert.deepEqual(logTail, [tail.count, tail.digest], where)
  }

  for (const position of historyOf(match).slice(1)) {
    const { from, call } = position.last
    await mine(hubCallFor(chain, from, call, requestId), call.time, position.lobby, `call ${position.depth}`)
    await tryProbes(chain, position, requestId, random)
  }
  for (const payout of payouts(chain, match)) await mine(payout, match.time + 1n, match.lobby, 'a payout')

  const fee = header.phase === 'RESOLVED' ? splitPot(header.pot, header.feeBps).fee : 0n
  assert.equal(header.held, 0n)
  assert.equal((await chain.balanceOf(chain.hub)) - balanceBefore, fee)
  return entries
}
