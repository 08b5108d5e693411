import { bulkInsert, type Statement } from '../db/bulkInsert.js'
import type { Divergence } from '../engine/index.js'

const nowhere = { seat: null, packet: null, instruction: null, opcode: null, operand: null, tournamentId: null }

const insert = bulkInsert<Required<Divergence>>('replay_divergences', {
  position: 'int8',
  lobbyId: 'int8',
  tournamentId: 'int8',
  seq: 'int8',
  blockNumber: 'int8',
  step: 'int4',
  kind: 'text',
  event: 'text',
  engineBuild: 'text',
  engineValue: 'jsonb',
  chainValue: 'jsonb',
  diff: 'jsonb',
  transactionHash: 'text',
  seat: 'int4',
  packet: 'int4',
  instruction: 'int4',
  opcode: 'int4',
  operand: 'int4',
})

export const insertDivergences = (rows: readonly Divergence[]): Statement | undefined =>
  insert(rows.map((row) => ({ ...nowhere, ...row })))
