import { type Address, encodeFunctionData, type Hex, maxUint256, parseUnits, zeroAddress } from 'viem'
import { viewAt } from '../../../chain/callView.js'
import type { TokenRow } from '../../../db/tables.js'
import { type TournamentTerms, tournamentsAbi, vrfRandomnessAbi } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { askToken } from '../../../indexer/observe/askContracts.js'
import { askView } from './askView.js'
import { chooseGame, chooseMatch } from './chooseMatch.js'
import type { Hub } from './findHub.js'
import { ownerOf, type Plan } from './plan.js'
import { type Listings, readListings } from './readListings.js'
import { showAmount } from './showAmount.js'
import type { TournamentFlags } from './tournamentFlags.js'
import { requireTournaments } from './tournamentPlans.js'

/** About the most steps in a match of a built-in game. */
const LONG_MATCH_CLOCKS = 100

function onlyToken(tokens: Listings['tokens']): Address {
  const listed = tokens.filter(({ allowed }) => allowed).map(({ address }) => address)
  if (!listed[0]) throw new SetupError('No token is listed. See `potkeeper admin list-token`.')
  if (listed.length > 1) throw new SetupError(`Give --token, as several are listed: ${listed.join(', ')}.`)
  return listed[0]
}

/** Never rounds. A token that does not give its decimals is counted in its smallest unit. */
function toUnits(flag: string, amount: string, { decimals }: Pick<TokenRow, 'decimals'>): bigint {
  const places = decimals ?? 0
  const fraction = amount.split('.')[1]?.replace(/0+$/, '') ?? ''
  if (fraction.length > places) throw new SetupError(`${flag} has more decimals than the token's ${places}.`)
  const units = parseUnits(amount, places)
  if (units > maxUint256) throw new SetupError(`${flag} is more than any token can count.`)
  return units
}

async function checkProvider({ rpc, governance }: Hub, token: Address): Promise<void> {
  const provider = { address: governance.provider ?? zeroAddress, abi: vrfRandomnessAbi }
  if (!(await askView(rpc, provider, 'minPot', token))) return
  throw new SetupError(
    `The VRF provider has a least pot for ${token}, and a tournament's draw has no pot, so it would never be seeded.`,
  )
}

async function readCreatedId({ rpc }: Hub, hash: Hex): Promise<bigint | undefined> {
  const receipt = await rpc.request<{ logs: { topics: Hex[] }[] } | null>('eth_getTransactionReceipt', [hash])
  const id = receipt?.logs[0]?.topics[1]
  return id && BigInt(id)
}

/** Unlike other changes, each run makes another. */
export async function createTournament(hub: Hub, flags: TournamentFlags): Promise<Plan> {
  const { size, prizes = [10_000], closesIn = 86_400, showUp = 600, matchTime = 86_400 } = flags
  const { games, tokens } = await readListings(hub)
  const { address, isCreationOpen } = await requireTournaments(hub, games)
  const game = await chooseGame(hub, games, flags.game)
  const token = flags.token ?? onlyToken(tokens)
  await checkProvider(hub, token)
  const unit = await askToken(viewAt(hub.rpc, 'latest'), token)
  const now = BigInt((await hub.rpc.request<{ timestamp: Hex }>('eth_getBlockByNumber', ['latest', false])).timestamp)

  const stake = flags.stake === undefined ? undefined : toUnits('--stake', flags.stake, unit)
  const match = chooseMatch(game, flags, { stake, opener: address, now })
  if ((match.clockSeconds ?? 0) * LONG_MATCH_CLOCKS > matchTime) {
    hub.context.log.warn(
      `With a clock of ${match.clockSeconds} s, a player who is losing may drag a match past --match-time, and have it played again.`,
    )
  }
  const terms: TournamentTerms = {
    game: game.address,
    token,
    entryFee: toUnits('--fee', flags.fee ?? '0', unit),
    matchStake: match.stake,
    size,
    minPlayers: flags.minPlayers ?? Math.min(size, Math.max(2, prizes.length)),
    closesAt: now + BigInt(closesIn),
    showUpSeconds: showUp,
    matchSeconds: matchTime,
    prizeBps: prizes,
    config: match.config,
  }

  const what = `for up to ${size} players at ${showAmount(terms.entryFee, unit)} each`
  const until = new Date(Number(terms.closesAt) * 1000).toISOString().replace('.000', '')
  const data = encodeFunctionData({ abi: tournamentsAbi, functionName: 'create', args: [terms] })
  const sender = isCreationOpen ? undefined : ownerOf(hub)
  return {
    outcome: `a tournament ${what} is open until ${until}`,
    calls: [{ action: `create a tournament ${what}`, sender, to: address, data }],
    readTournamentId: (hash) => readCreatedId(hub, hash),
  }
}
