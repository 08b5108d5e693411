import { readBinding } from '../../db/bindDatabase.js'
import { describeError } from '../../engine/printable.js'
import type { Database } from '../openDatabase.js'
import type { Context } from '../runCommand.js'
import { type Route, sendJson } from '../startServer.js'
import { isAuthorised } from './isAuthorised.js'
import { isCrossSiteWrite } from './isCrossSiteWrite.js'
import type { Board } from './openBoard.js'

const BOARD_PATH = '/admin/queues'
const SAFE_TOKEN_LENGTH = 16

/** The page may load only what this server has, and no other page may frame it. */
const contentPolicy =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/i.test(host)

/** bull-board, behind `ADMIN_TOKEN`, and no route without one. Nothing is loaded or connected until someone logs in. */
export function adminRoutes({ settings, log, defer }: Context, database: Database): Record<string, Route> {
  const { ADMIN_TOKEN, HOST, REDIS_URL } = settings
  if (!ADMIN_TOKEN) return {}
  if (ADMIN_TOKEN.length < SAFE_TOKEN_LENGTH && !isLoopback(HOST)) {
    log.warn(
      `ADMIN_TOKEN has fewer than ${SAFE_TOKEN_LENGTH} characters, and whoever guesses it can pause the keeper ` +
        `from another machine, as HOST is ${HOST}. Make one with \`openssl rand -hex 32\`.`,
    )
  }

  async function open(): Promise<Board> {
    const identity = await readBinding(database.db)
    if (!identity) throw new Error('No indexer has used this database yet')
    const { openBoard } = await import('./openBoard.js')
    return openBoard(BOARD_PATH, { ...identity, databaseUrl: database.url, redisUrl: REDIS_URL, log })
  }

  let current: Promise<Board> | undefined
  async function close(): Promise<void> {
    const closing = current
    current = undefined
    await (await closing?.catch(() => undefined))?.close()
  }
  defer(close)

  /** A board whose queues do not answer is dropped, as BullMQ never tries a failed first connection again. */
  async function workingBoard(): Promise<Board> {
    current ??= open()
    const opening = current
    try {
      const board = await opening
      await board.check()
      return board
    } catch (error) {
      if (current === opening) void close()
      throw error
    }
  }

  const route: Route = async (request, response) => {
    response.setHeader('content-security-policy', contentPolicy)
    if (!isAuthorised(request.headers.authorization, ADMIN_TOKEN)) {
      response.setHeader('www-authenticate', 'Basic realm="Potkeeper"')
      return sendJson(response, 401, { error: 'Give ADMIN_TOKEN as a bearer token, or as the password of any user.' })
    }
    if (isCrossSiteWrite(request)) return sendJson(response, 403, { error: 'Another site may not change the queues.' })
    // A proxy must not keep an answer for those who have no token.
    response.setHeader('cache-control', 'private, no-cache')
    try {
      const board = await workingBoard()
      board.answer(request, response)
    } catch (error) {
      sendJson(response, 503, { error: `The queues cannot be reached: ${describeError(error)}` })
    }
  }
  return { '/admin/*': route }
}
