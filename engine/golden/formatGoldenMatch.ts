import { SetupError } from '../setupError.js'
import { GOLDEN_FORMAT, GOLDEN_VERSION, type GoldenMatch, MAX_GOLDEN_LENGTH } from './goldenMatch.js'

/**
 * A match as the text of its file. The same match always gives the same text.
 *
 * @example
 * writeFileSync('draw.json', formatGoldenMatch({ chainId, hub, rules: bones.descriptor, gaps: [], entries }))
 */
export function formatGoldenMatch({ chainId, hub, rules, gaps, entries }: GoldenMatch): string {
  const lobbyId = entries[0]?.event.lobbyId
  const isOneLobby = entries.every(({ event }) => event.lobbyId === lobbyId)
  if (entries[0]?.event.name !== 'LobbyOpened' || !isOneLobby) {
    throw new TypeError('A golden match holds the events of one lobby, from its LobbyOpened.')
  }
  const events = entries.map(({ position, blockNumber, transactionHash, event }, index) => {
    const { name, lobbyId: _lobbyId, ...fields } = event
    return { index, name, position, blockNumber, transactionHash, ...fields }
  })
  const file = {
    format: GOLDEN_FORMAT,
    version: GOLDEN_VERSION,
    chainId,
    hub,
    rules: rules && { rulesId: rules.rulesId, rulesVersion: rules.rulesVersion },
    gaps,
    lobbyId,
    eventCount: events.length,
    events,
  }
  const text = `${JSON.stringify(file, (_, value) => (typeof value === 'bigint' ? String(value) : value), 2)}\n`
  if (text.length <= MAX_GOLDEN_LENGTH) return text
  throw new SetupError(`Lobby ${lobbyId} takes ${text.length} characters. A golden match holds ${MAX_GOLDEN_LENGTH}.`)
}
