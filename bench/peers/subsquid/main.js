import { EvmBatchProcessor } from '@subsquid/evm-processor'
import { TypeormDatabase } from '@subsquid/typeorm-store'
import { In } from 'typeorm'
import { foldEvent, needsLobby } from '../foldEvent.js'
import { events } from './events.js'
import { entities } from './model.js'

const FINALITY_BLOCKS = 64

const job = JSON.parse(process.env.JOB)

const appended = Object.entries({
  contribution: 'contributions',
  step: 'steps',
  randomnessRequest: 'randomness_requests',
  settlement: 'settlements',
  claim: 'claims',
  refund: 'refunds',
  listing: 'listings',
  feeWithdrawal: 'fee_withdrawals',
})

const classOf = (table) => entities[table].options.target
const accountId = (lobbyId, address) => `${address}-${lobbyId}`

function toEntity(table, row, id) {
  const entity = new (classOf(table))(row)
  entity.id = String(id)
  return entity
}

function decode(log) {
  const { name, abi } = events.get(log.topics[0])
  return { name, args: abi.decode(log), blockNumber: BigInt(log.block.height), transactionHash: log.transactionHash }
}

async function load(store, table, ids) {
  const rows = ids.length > 0 ? await store.findBy(classOf(table), { id: In([...new Set(ids)]) }) : []
  return new Map(rows.map((row) => [row.id, row]))
}

/** One read for each table that changes, the fold in memory, and one write for each table. */
async function processBatch({ blocks, store }) {
  const batch = blocks.flatMap(({ logs }) => logs.map(decode))
  const lobbyIds = batch.filter(needsLobby).map(({ args }) => String(args.lobbyId))
  const refundedIds = batch
    .filter(({ name }) => name === 'RefundClaimed')
    .map(({ args }) => accountId(args.lobbyId, args.participant))
  const lobbies = await load(store, 'lobbies', lobbyIds)
  const participants = await load(store, 'participants', refundedIds)
  const inserts = Object.fromEntries(Object.keys(entities).map((table) => [table, []]))

  for (const decoded of batch) {
    const lobbyId = String(decoded.args.lobbyId)
    const rows = foldEvent(lobbies.get(lobbyId), decoded)
    const { lobby, invitees = [], participant, refund } = rows
    if (lobby) lobbies.set(lobbyId, lobby)
    if (participant) participants.set(accountId(lobbyId, participant.address), participant)
    if (refund) {
      const refunded = participants.get(accountId(lobbyId, refund.participant))
      Object.assign(refunded, { position: refund.position, refunded: true })
    }
    for (const row of invitees) inserts.invitees.push(toEntity('invitees', row, accountId(lobbyId, row.address)))
    for (const [name, table] of appended) {
      const row = rows[name]
      if (row) inserts[table].push(toEntity(table, row, name === 'settlement' ? lobbyId : row.position))
    }
  }

  await store.upsert([...lobbies].map(([id, row]) => toEntity('lobbies', row, id)))
  await store.upsert([...participants].map(([id, row]) => toEntity('participants', row, id)))
  for (const rows of Object.values(inserts)) await store.insert(rows)
}

new EvmBatchProcessor()
  .setRpcEndpoint({
    url: job.wsUrl ?? job.rpcUrls[0],
    capacity: 10,
    maxBatchCallSize: 100,
  })
  .setRpcDataIngestionSettings({ headPollInterval: job.pollMs })
  .setFinalityConfirmation(FINALITY_BLOCKS)
  .setBlockRange({ from: job.startBlock })
  .setFields({ block: { timestamp: false }, log: { transactionHash: true } })
  .addLog({ address: [job.hub.toLowerCase()], topic0: [...events.keys()] })
  .run(new TypeormDatabase({ isolationLevel: 'READ COMMITTED' }), processBatch)
