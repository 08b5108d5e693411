import { sql } from 'kysely'
import type { Address } from 'viem'

/** The game of a `LobbyOpened` in `events`: the last 20 bytes of the word that follows the stamp's three. */
export const gameOfOpening = sql<Address>`('0x' || encode(substring(events.data from 109 for 20), 'hex'))`
