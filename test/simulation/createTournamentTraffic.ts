import { lobbyPhases } from '../../engine/index.js'
import { createTournaments } from '../support/tournaments.js'

/** Moves the newest tournament on by a step. It reads the chain before it acts, so it goes on through reorgs. */
export function createTournamentTraffic(chain, mocks, random) {
  const cup = createTournaments(chain)

  async function fill(id) {
    const entered = (await cup.entrants(id)).length
    return entered < 2 ? cup.join(id, ...chain.players.slice(entered, 2)) : cup.write(chain.owner, 'start', id)
  }

  async function seed(id) {
    const { drawLobbyId } = await cup.read('getProgress', id)
    // The other traffic answers any lobby that waits for randomness.
    const { phase } = await chain.readHub('getLobby', drawLobbyId)
    if (lobbyPhases[phase] === 'WAITING_RANDOMNESS') await mocks.answer(drawLobbyId, random.word())
    await cup.write(chain.owner, 'seedPlayers', id)
  }

  async function createNext(id) {
    await cup.windUp(id)
    await cup.create({ size: 2, showUpSeconds: 30 })
  }

  const steps = { NONE: createNext, OPEN: fill, DRAWING: seed, PLAYING: cup.playOut, FINISHED: createNext }
  return async () => {
    const id = await cup.read('tournamentCount')
    await steps[await cup.status(id)](id)
  }
}
