import type { Address, Hex } from 'viem'
import { accept, type GameContext, reject, type Verdict } from '../game/gameEngine.js'
import { foldTranscript, foldWord, transcriptRoot } from './hashes.js'
import type { RunRules, TableConfig } from './runRules.js'
import { runTranscript } from './runTranscript.js'
import type { TableSeat, TableState } from './tableState.js'
import { changeSeat } from './tableSteps.js'
import type { TranscriptMove } from './transcriptMove.js'

export type TableContext<Config, Run> = GameContext<Config, TableState<Run>>

export const rootOf = (
  { chainId, hub, lobby }: Pick<TableContext<unknown, unknown>, 'chainId' | 'hub' | 'lobby'>,
  seat: number,
): Hex => transcriptRoot({ chainId, hub, lobbyId: lobby.id, seat })

function settle<Config, Run>(
  rules: RunRules<Config, Run>,
  ctx: TableContext<Config, Run>,
  { seat, words, status, packets }: TableSeat & { seat: number; words: readonly Hex[] },
): Verdict<TableState<Run>> {
  const { config, state } = ctx
  if (status === 'SETTLED' || status === 'VOID') return reject(`Seat ${seat} is ${status} already.`)
  const length = 2 * packets + (status === 'COMMITTED' ? 0 : 1)
  if (words.length !== length) return reject(`Seat ${seat} has folded ${length} words, not ${words.length}.`)
  const root = rootOf(ctx, seat)
  if (foldTranscript(root, words) !== state.folds[seat]) return reject(`That is not the transcript of seat ${seat}.`)
  const { run } = runTranscript(rules, { config, root, words })
  if (status !== 'FINISHED' && rules.endOf(run) === null) return reject(`The run of seat ${seat} has not ended.`)
  return accept({ ...changeSeat(state, seat, { status: 'SETTLED' }), results: state.results.with(seat, run) })
}

/** The state after a commit, a settlement or a retirement, but for its clock. */
export function applyTableMove<Config extends TableConfig, Run>(
  rules: RunRules<Config, Run>,
  ctx: TableContext<Config, Run>,
  { actor, move }: { actor: Address; move: TranscriptMove },
): Verdict<TableState<Run>> {
  const { lobby, state } = ctx
  const { seat } = move
  const [sitter, fold] = [state.seats[seat], state.folds[seat]]
  if (lobby.phase !== 'WAITING_PLAYER_ACTION' && lobby.phase !== 'IN_PROGRESS')
    return reject(`Nobody may move in ${lobby.phase}.`)
  if (!sitter || !fold) return reject(`There is no seat ${seat}.`)
  if (move.kind === 'SETTLE') return settle(rules, ctx, { ...sitter, ...move })
  if (actor !== sitter.player) return reject(`Seat ${seat} is not ${actor}'s.`)
  if (sitter.status !== 'RUNNING') return reject(`Seat ${seat} is ${sitter.status}, and owes no packet.`)
  if (move.kind === 'RETIRE') return accept(changeSeat(state, seat, { status: 'FINISHED' }))
  const committed = changeSeat(state, seat, { status: 'COMMITTED', packets: sitter.packets + 1 })
  return accept({ ...committed, folds: state.folds.with(seat, foldWord(fold, move.packet)) })
}
