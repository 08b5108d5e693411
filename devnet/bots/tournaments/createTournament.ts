import { type Address, encodeFunctionData } from 'viem'
import { tournamentsAbi as abi } from '../../../engine/index.js'
import type { Bot } from '../createBot.js'
import { readClock } from '../readLobbies.js'
import { TOKEN_UNIT } from '../tableMatch.js'
import type { Fixture } from './fixtures.js'
import type { TournamentChain } from './readTournaments.js'

const MIN_PLAYERS = 3
const MATCH_SECONDS = 600
/** Entry must outlast the tournament before, whose rounds each take part of the time to show up. */
const ENTRY_IN_SHOW_UPS = 30

export async function createTournament(
  chain: TournamentChain,
  organiser: Bot,
  { fixture, game, showUpSeconds }: { fixture: Fixture; game: Address; showUpSeconds: number },
): Promise<void> {
  const { engine, offeringId, clockSeconds, size, prizeBps } = fixture
  const offering = engine.descriptor.offerings.find(({ id }) => id === offeringId)
  if (!offering) throw new Error(`${fixture.game} has no offering ${offeringId}`)
  const [{ timestamp: now }] = await Promise.all([readClock(chain), organiser.equip(0n)])
  const stake = fixture.stake * TOKEN_UNIT
  const config = engine.configure({ offering, seatCount: 2, clockSeconds, stake, opener: chain.tournaments, now })
  const terms = {
    game,
    token: chain.token,
    entryFee: fixture.entryFee * TOKEN_UNIT,
    matchStake: stake,
    size,
    minPlayers: MIN_PLAYERS,
    closesAt: now + BigInt(ENTRY_IN_SHOW_UPS * showUpSeconds),
    showUpSeconds,
    matchSeconds: MATCH_SECONDS,
    prizeBps,
    config: engine.codecs.config.encode(config),
  }
  await organiser.send(chain.tournaments, encodeFunctionData({ abi, functionName: 'create', args: [terms] }))
}
