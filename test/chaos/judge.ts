import { sql } from 'kysely'
import { decodeFunctionData } from 'viem'
import { bindRules, burnAddress, isLive, listClaims, pvpHubAbi, replayEvent, splitPot } from '../../engine/index.js'
import { createBook } from './createBook.js'
import { kindOf } from './listDuties.js'
import { readSent } from './readSent.js'
import { BANKROLL, GAS_MONEY } from './startWorld.js'

/**
 * What each account should hold, and the hub's fees, if every lobby that has ended were paid out by its rules. Dealers
 * and sponsors are among `players`.
 */
function workOutOwed(book, players) {
  const owed = new Map([...players.map((player) => [player, BANKROLL]), [burnAddress, 0n]])
  const credit = (player, amount) => owed.set(player, owed.get(player) + amount)
  let fees = 0n
  for (const match of book.matches.values()) {
    const { phase, pot, feeBps, contributionCount } = match.header
    if (phase === 'CANCELLED') continue
    for (let index = 0; index < contributionCount; index++) {
      const { participant, amount } = match.ledger.getContribution(index)
      credit(participant, -amount)
    }
    if (phase !== 'RESOLVED') continue
    const { fee, distributable } = splitPot(pot, feeBps)
    const { engine, ctx } = book.open(match)
    fees += fee
    if (match.recipients.length === 1) credit(match.recipients[0], distributable)
    else for (const { recipient, amount } of listClaims(engine, ctx, match.recipients)) credit(recipient, amount)
  }
  return { owed, fees }
}

async function* checkLobbies({ chain, players, keepers }, book, sent) {
  const ours = new Set(sent.map(({ hash }) => hash))
  const rulesOf = (id) => () => bindRules(book.open(book.matches.get(id)).engine)
  const replayed = new Map()
  for (const entry of book.entries) {
    const { lobbyId: id, name } = entry.event
    const before = replayed.get(id)?.header
    const { match, divergences } = replayEvent({ ...chain, rulesOf: rulesOf(id) }, replayed.get(id), entry)
    replayed.set(id, match)
    for (const { kind } of divergences) yield ['rules', `Lobby ${id} breaks its game's rules at ${name}: ${kind}.`]
    const couldDeliver = before?.phase === 'WAITING_RANDOMNESS' && before.provider === chain.provider
    if (name === 'LobbyCancelled' && couldDeliver && ours.has(entry.transactionHash))
      yield ['lastResort', `Lobby ${id} was cancelled by a keeper that could have delivered its randomness.`]
    const couldSettle = kindOf(entry.event) === 'advance' && book.open(match).engine.transcript
    if (couldSettle && ours.has(entry.transactionHash))
      yield ['lastResort', `Lobby ${id} had seats voided by a keeper that could have settled them.`]
  }
  for (const { header } of book.matches.values()) {
    if (isLive(header.phase)) yield ['ended', `Lobby ${header.id} is still ${header.phase}.`]
    else if (header.held > 0n) yield ['ended', `Lobby ${header.id} is ${header.phase}, and still holds ${header.held}.`]
  }

  const { owed, fees } = workOutOwed(book, players)
  for (const [account, amount] of [...owed, ...keepers.map((keeper) => [keeper, 0n])]) {
    const balance = await chain.balanceOf(account)
    if (balance !== amount) yield ['owed', `${account} holds ${balance}, and should hold ${amount}.`]
  }
  const held = await chain.balanceOf(chain.hub)
  if (held !== fees) yield ['hub', `The hub holds ${held}, and its fees are ${fees}.`]
}

/** The journal is read only here, to be held against the chain. */
async function* checkKeys({ chain: { client }, db, keepers, readPool }) {
  for (const { from, nonce } of await readPool()) yield ['pool', `Nonce ${Number(nonce)} of ${from} is in the pool.`]
  let lostInAll = 0n
  for (const address of keepers) {
    const { rows } = await sql`
      select coalesce(max(nonce) + 1, 0) as next_nonce, coalesce(sum(cost), 0) as cost
      from keeper_transactions where sender = ${address}`.execute(db)
    const [{ nextNonce, cost }] = rows
    const mined = await client.getTransactionCount({ address })
    if (nextNonce > mined) yield ['gap', `${address} has taken ${nextNonce} nonces, and ${mined} are mined.`]
    const lost = GAS_MONEY - (await client.getBalance({ address }))
    if (cost !== lost) yield ['cost', `${address} has lost ${lost} wei, and its journal says ${cost}.`]
    lostInAll += lost
  }
  const [{ spent }] = (await sql`select coalesce(sum(cost), 0) as spent from gas_spend`.execute(db)).rows
  if (spent !== lostInAll) yield ['budget', `The keys have lost ${lostInAll} wei, and the budgets count ${spent}.`]
}

function* checkCalls({ chain }, sent) {
  const seen = new Set()
  for (const { hash, blockNumber, calls } of sent) {
    for (const { to, data, hasFailed } of calls) {
      const call = to === chain.hub ? decodeFunctionData({ abi: pvpHubAbi, data }) : undefined
      const name = call ? `${call.functionName}(${call.args.join(', ')})` : `${data.slice(0, 74)}… to ${to}`
      const where = `in ${hash}, block ${blockNumber}`
      if (hasFailed) yield ['failed', `${name} failed ${where}.`]
      // The same bytes may skip a player again, and the game takes them only if that is due again.
      const isAnotherSkip = call?.functionName === 'submitLobbyAction' && !hasFailed
      if (seen.has(to + data) && !isAnotherSkip) yield ['twice', `${name} was mined a second time ${where}.`]
      seen.add(to + data)
    }
  }
}

/**
 * Reads the canonical chain afresh, and lists each promise that it shows to be broken, as `{ check, text }`. A keeper
 * that `isAlone` has no excuse for a call that fails.
 */
export async function judge(world, { isAlone }) {
  const book = createBook(world.chain)
  await book.update()
  const sent = await readSent(world.chain.rpc, world.keepers)
  const findings = []
  for (const checks of [checkLobbies(world, book, sent), checkKeys(world), isAlone ? checkCalls(world, sent) : []]) {
    for await (const [check, text] of checks) findings.push({ check, text })
  }

  const ours = new Set(sent.map(({ hash }) => hash))
  const duties = {}
  for (const { event, transactionHash } of book.entries) {
    const kind = ours.has(transactionHash) && kindOf(event)
    if (kind) duties[kind] = (duties[kind] ?? 0) + 1
  }
  const calls = sent.flatMap(({ calls }) => calls)
  const mined = {
    transactions: sent.length,
    batches: sent.filter(({ calls }) => calls.length > 1).length,
    noOps: sent.filter(({ calls }) => calls.length === 0).length,
    calls: calls.length,
    failedCalls: calls.filter(({ hasFailed }) => hasFailed).length,
  }
  return { findings, duties, mined }
}
