import { encodeFunctionData, getAddress, toHex } from 'viem'
import { expect } from 'vitest'
import { decodeHubEvent, emptyTail, foldLobby, nextDigest, pvpHubAbi, splitPot } from '../../engine/index.js'
import { callAt, contextOf } from './askContract.js'

/** The hub's function that leads to a call's hook. The provider's address answers, so that the seed picks the dice. */
function hubCallFor(chain, { hook, lobby, actor, stake, claimId, data }, { lobbyId, requestId }) {
  const [functionName, ...args] = {
    onLobbyOpen: ['openLobby', chain.games.bones, lobby.token, lobby.config, data, []],
    onEntry: ['enterLobby', lobbyId, stake, data],
    onLobbyStart: ['startLobby', lobbyId, data],
    onPlayerAction: ['submitLobbyAction', lobbyId, data],
    onRandomness: ['fulfillRandomness', requestId, data],
    canCancel: ['cancelLobby', lobbyId, data],
    getClaim: ['claimWinnings', lobbyId, claimId, data],
  }[hook]
  const from = hook === 'onRandomness' ? chain.provider : (actor ?? chain.owner)
  return { from, to: chain.hub, data: encodeFunctionData({ abi: pvpHubAbi, functionName, args }) }
}

function extend(tail, log) {
  const digest = nextDigest(tail.digest, { ...log, blockNumber: BigInt(log.blockNumber) })
  expect(decodeHubEvent(log)).toMatchObject({ seq: tail.count, digest })
  return { count: tail.count + 1n, digest }
}

/** What the hub's events must say of the engine's answer. */
function expectedEvents({ hook, expected, after }) {
  if (hook === 'canCancel') return [{ name: 'LobbyCancelled', refundable: after.pot }]
  if (expected.phase === 'WAITING_RANDOMNESS') return [expected, { name: 'RandomnessRequested' }]
  if (expected.phase !== 'RESOLVED') return [expected]
  const [winner, other] = expected.recipients
  const payout = other ? { mode: 'CLAIMABLE' } : { mode: 'IMMEDIATE', winner }
  return [expected, { name: 'LobbyResolved', ...payout, ...splitPot(after.pot, after.feeBps) }]
}

/**
 * Mines a script on the hub, and tries its probes there. After every transaction the engine's answer must be in the
 * events, their fold must be the hub's lobby, and their digests must lead to the hub's tail.
 */
export async function playThroughHub(chain, calls) {
  const history = await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: toHex(0) }])
  const balanceBefore = await chain.balanceOf(chain.hub)
  let tail = history.reduce(extend, emptyTail(chain.chainId, chain.hub))
  let [header, requestId, fee] = [undefined, undefined, 0n]

  for (const call of calls.filter(({ hook }) => hook !== 'liveness')) {
    const where = `${call.label} after step ${call.lobby.step}`
    const transaction = hubCallFor(chain, call, { lobbyId: header?.id, requestId })
    if (!call.isMined) {
      const isAccepted = (await callAt(chain, transaction, call.time)) !== null
      expect(isAccepted, `the hub accepts the ${where}`).toBe(call.expected !== null)
      continue
    }

    await chain.client.setNextBlockTimestamp({ timestamp: call.time })
    const { logs, events, blockNumber, transactionHash } = await chain.transact(transaction.from, transaction)
    expect(events, where).toMatchObject(expectedEvents(call))
    tail = logs.reduce(extend, tail)
    for (const event of events) {
      const folded = foldLobby(header, { position: event.seq, blockNumber, transactionHash, event })
      header = folded.header
      requestId = folded.rows.randomnessRequest?.requestId ?? requestId
      fee = folded.rows.settlement?.fee ?? fee
    }

    const [lobby, logTail] = await Promise.all([chain.readHub('getLobby', header.id), chain.readHub('logTail')])
    expect(header, where).toMatchObject({ ...call.after, id: header.id })
    expect(lobby, where).toEqual({
      ...contextOf(header),
      opener: getAddress(header.opener),
      token: getAddress(header.token),
    })
    expect(logTail, where).toEqual([tail.count, tail.digest])
  }

  expect((await chain.balanceOf(chain.hub)) - balanceBefore).toBe(header.held + fee)
  if (header.phase === 'RESOLVED') expect(header.held).toBe(0n)
}
