import type { Address, Hex } from 'viem'
import { viewAt } from '../../../chain/callView.js'
import { findEngine, type GameEngine, type LobbyChoice } from '../../../engine/index.js'
import { describeError, printable } from '../../../engine/printable.js'
import { SetupError } from '../../../engine/setupError.js'
import { askGame } from '../../../indexer/observe/askContracts.js'
import { loadConfig, withAddresses } from '../../config/loadConfig.js'
import { DEV_FILE, readDataFile } from '../../dataFolder.js'
import { address as anAddress, tidy } from '../../settingTypes.js'
import type { DevStack } from '../dev.js'
import type { Hub } from './findHub.js'
import type { Listings } from './readListings.js'
import type { TournamentFlags } from './tournamentFlags.js'

export type ChosenGame = { address: Address; engine: GameEngine | undefined }
export type ChosenMatch = { config: Hex; stake: bigint; clockSeconds?: number }

const USUAL_CLOCK_SECONDS = 60

/** By its address, its name in the config or in `dev.json`, or else the rules that one listed game reports. */
export async function chooseGame(hub: Hub, games: Listings['games'], given: string): Promise<ChosenGame> {
  const dev = readDataFile<DevStack>(hub.context, DEV_FILE)
  const deployed = dev?.hub === hub.hub ? dev.games : {}
  const config = withAddresses(await loadConfig(), deployed)
  const describe = async (address: Address) => ({ address, ...(await askGame(viewAt(hub.rpc, 'latest'), address)) })

  const name = tidy(given).toLowerCase()
  const named = [...config.games, ...Object.entries(deployed).map(([name, address]) => ({ name, address }))]
  const known =
    anAddress.safeParse(name).data ?? named.find((one) => one.address && one.name.toLowerCase() === name)?.address
  if (known) return { address: known, engine: findEngine(config.engines, await describe(known)) }

  const listed = await Promise.all(games.filter(({ allowed }) => allowed).map(({ address }) => describe(address)))
  const [game, ...twins] = listed.filter(({ rulesId }) => rulesId?.toLowerCase() === name)
  if (!game) {
    const names = [...new Set(listed.flatMap(({ rulesId }) => (rulesId === 'tournament-draw' ? [] : (rulesId ?? []))))]
    // What was typed is not repeated, as it may be a key that was pasted in the wrong place.
    throw new SetupError(
      `No listed game has that name. Give an address, or one of ${printable(names.join(', '), 400)}.`,
    )
  }
  if (twins.length > 0) {
    const addresses = [game, ...twins].map(({ address }) => address).join(', ')
    throw new SetupError(`Several listed games are ${printable(name, 100)}. Give one of their addresses: ${addresses}.`)
  }
  return { address: game.address, engine: findEngine(config.engines, game) }
}

function stakeOf(engine: GameEngine, config: Hex): bigint {
  try {
    return engine.entryStake(engine.codecs.config.decode(config))
  } catch (error) {
    throw new SetupError(`--config is not one of ${engine.descriptor.rulesId}: ${describeError(error)}`)
  }
}

/** Every match's config: as it was given, or from one of the engine's offerings, which is the first unless named. */
export function chooseMatch(
  { address, engine }: ChosenGame,
  flags: Pick<TournamentFlags, 'offering' | 'clock' | 'config'>,
  { stake, ...scope }: { stake: bigint | undefined } & Pick<LobbyChoice, 'opener' | 'now'>,
): ChosenMatch {
  if (flags.config) return { config: flags.config, stake: stake ?? (engine ? stakeOf(engine, flags.config) : 0n) }
  if (!engine) throw new SetupError(`There is no engine for game ${address}, so give its matches' --config.`)

  const { rulesId, offerings } = engine.descriptor
  const forTwo = offerings.filter(({ seatCounts }) => seatCounts.includes(2))
  if (forTwo.length === 0) throw new SetupError(`A tournament needs a game for two seats, and ${rulesId} offers none.`)
  const offering = forTwo.find(({ id }) => !flags.offering || id.toLowerCase() === tidy(flags.offering).toLowerCase())
  if (!offering) throw new SetupError(`--offering must be one of ${forTwo.map(({ id }) => id).join(', ')}.`)

  const clocks = offering.clocks.toSorted((a, b) => a - b)
  const usual = clocks.find((clock) => clock >= USUAL_CLOCK_SECONDS) ?? clocks.at(-1) ?? USUAL_CLOCK_SECONDS
  const clockSeconds = flags.clock ?? usual
  try {
    const config = engine.configure({ ...scope, offering, seatCount: 2, clockSeconds, stake: stake ?? 0n })
    return { config: engine.codecs.config.encode(config), stake: engine.entryStake(config), clockSeconds }
  } catch (error) {
    throw new SetupError(`${rulesId} has no config for that --clock and --stake: ${describeError(error)}`)
  }
}
