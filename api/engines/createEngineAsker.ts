import DataLoader from 'dataloader'
import { GraphQLError } from 'graphql'
import type * as z from 'zod'
import type { Db } from '../../db/connect.js'
import { engineBuild, type GameEngine, type Ledger, type LobbyHeader } from '../../engine/index.js'
import { listProblems } from '../../engine/media/listProblems.js'
import { describeError } from '../../engine/printable.js'
import { limits } from '../limits/limits.js'
import { loadLedgers } from '../loaders/loadLedgers.js'
import { refusal } from '../refusal.js'
import type { Lobby } from '../viewer/sources.js'
import { toAnswer } from './toAnswer.js'

export type Question<Answer> = {
  engine: GameEngine
  lobby: Lobby
  /** What the answer must be, once it is JSON. */
  shape: z.ZodType<Answer>
  ask(ledger: Ledger): unknown
}

/** Gives a checked answer, or throws a coded error. */
export type EngineAsker = <Answer>(question: Question<Answer>) => Promise<Answer>

/** A ledger that only reports being read. It throws, as any answer could be a wrong one. */
function createTripwire(onRead: () => void): Ledger {
  function read(): never {
    onRead()
    throw new Error('The ledger is not loaded yet.')
  }
  return {
    getContribution: read,
    participantAt: read,
    participantIndex: read,
    getParticipantContext: read,
    getPositionStake: read,
  }
}

/**
 * For one request, whose allowances it keeps. An engine is synchronous and pure, so it is asked without the lobby's
 * ledger first, and again with it only if it reached for it.
 */
export function createEngineAsker(db: Db): EngineAsker {
  const left = { length: limits.answersLength, entries: limits.ledgerEntries }
  const batches = new DataLoader((lobbies: readonly LobbyHeader[]) => loadLedgers(db, lobbies), { cache: false })
  const ledgers = new Map<string, Promise<Ledger>>()

  async function loadLedger(lobby: LobbyHeader): Promise<Ledger> {
    if (lobby.contributionCount > left.entries) {
      const message = `Its engines would read more than ${limits.ledgerEntries} contributions. Ask about fewer lobbies.`
      throw refusal('LEDGER_TOO_LARGE', `The query is too large. ${message}`)
    }
    left.entries -= lobby.contributionCount
    const ledger = await batches.load(lobby)
    if (ledger) return ledger
    throw refusal('LOBBY_CHANGED', `The stored ledger of lobby ${lobby.id} does not match it. Ask again.`)
  }

  function ledgerOf(lobby: LobbyHeader): Promise<Ledger> {
    const key = `${lobby.id}:${lobby.stateDigest}`
    const ledger = ledgers.get(key) ?? loadLedger(lobby)
    ledgers.set(key, ledger)
    return ledger
  }

  function answer<Answer>({ engine, lobby, shape, ask }: Question<Answer>, ledger: Ledger): Answer {
    const allowed = Math.min(limits.answerLength, Math.max(limits.shortAnswerLength, left.length))
    let length = 0
    function spend(more: number): void {
      length += more
      left.length -= Math.min(more, allowed)
      if (length <= allowed) return
      const message =
        allowed === limits.answerLength
          ? `${engineBuild(engine)} gave more than ${allowed} characters for lobby ${lobby.id}.`
          : `The engines' answers pass ${limits.answersLength} characters. Ask about fewer lobbies.`
      throw refusal('ENGINE_ANSWER_TOO_LARGE', message)
    }
    try {
      const { data, problems } = listProblems(shape, toAnswer(ask(ledger), spend), 'its answer')
      if (problems.length > 0) throw new TypeError(`Its answer has the wrong shape (${problems[0]}).`)
      return data as Answer
    } catch (error) {
      if (error instanceof GraphQLError) throw error
      throw refusal('ENGINE_ERROR', `${engineBuild(engine)} failed on lobby ${lobby.id}: ${describeError(error)}`)
    }
  }

  return async (question) => {
    if (question.lobby.past) return answer(question, question.lobby.past.ledger)
    let readsLedger = false
    const tripwire = createTripwire(() => {
      readsLedger = true
    })
    // An engine may catch the tripwire's throw, so neither its answer nor its error counts once that has fired.
    try {
      const early = answer(question, tripwire)
      if (!readsLedger) return early
    } catch (error) {
      if (!readsLedger) throw error
    }
    return answer(question, await ledgerOf(question.lobby))
  }
}
