import { resolve } from 'node:path'
import type { Address } from 'viem'
import {
  builtInEngines,
  findEngine,
  type GameEngine,
  type HubAdapter,
  type MediaBundle,
  serverEngines,
} from '../../engine/index.js'
import { listProblems } from '../../engine/media/listProblems.js'
import { SetupError } from '../../engine/setupError.js'
import type { DealerPolicy } from '../../workers/dealer/dealerPolicy.js'
import type { HousePolicy } from '../../workers/house/housePolicy.js'
import type { FullPolicy, KeeperPolicy } from '../../workers/policy/keeperPolicy.js'
import type { PotkeeperConfig } from '../defineConfig.js'
import { configSchema } from './configSchema.js'
import { findConfigFile } from './findConfigFile.js'
import { importModule } from './importModule.js'
import { readGameMedia } from './readGameMedia.js'

/** An entry of `games`, with its paths made absolute. */
export type ConfiguredGame = {
  name: string
  engine: GameEngine | undefined
  address: Address | undefined
  contract: string | undefined
  media: string | undefined
  keeper: Partial<KeeperPolicy>
}

export type Config = {
  engines: readonly GameEngine[]
  /** What differs from the defaults, which depend on the chain. */
  policy: Partial<FullPolicy>
  dealer: Partial<DealerPolicy>
  house: Partial<HousePolicy>
  games: readonly ConfiguredGame[]
  adapter: HubAdapter | undefined
  /** By `engineBuild`, for each engine that has a bundle. */
  media: ReadonlyMap<string, MediaBundle>
}

/** Pairs each game's engine with its `address`. `dev` calls it again for the contracts that it has deployed. */
export function withAddresses(config: Config, deployed: Record<string, Address> = {}): Config {
  const games = config.games.map((game) => ({
    ...game,
    address: (game.contract && deployed[game.name]) || game.address,
  }))
  const engines = config.engines.map((engine) => {
    const paired = games.filter((game) => game.engine && findEngine([engine], game.engine.descriptor))
    const contracts = paired.flatMap(({ address }) => address ?? [])
    return contracts.length > 0 ? { ...engine, contracts } : engine
  })
  return { ...config, games, engines }
}

async function importConfig(folder: string, file: string): Promise<unknown> {
  const exported = (await importModule(resolve(folder, file), file)).default
  if (exported === undefined)
    throw new SetupError(`${file} has no default export. Use \`export default defineConfig(…)\`.`)
  return exported
}

function problemsOf(game: ConfiguredGame, all: readonly ConfiguredGame[]): string[] {
  const { name, engine, address, contract, media } = game
  if (!engine && !address && !contract) {
    const builtIn = builtInEngines.map(({ descriptor }) => descriptor.rulesId).join(', ')
    return [`games.${name}: needs an engine, an address or a contract, or the name of a built-in game: ${builtIn}`]
  }
  const first = all.find((other) => other.address === address)
  return [
    ...(media && !engine ? [`games.${name}.media: needs an engine, whose rules it is about`] : []),
    ...(address && first !== game ? [`games.${name}.address: is also that of games.${first?.name}`] : []),
  ]
}

/** The optional `potkeeper.config.ts` of a folder, with each game's media read and checked. */
export async function loadConfig(folder = '.'): Promise<Config> {
  const file = findConfigFile(folder)
  const wrong = (problems: readonly string[]): SetupError =>
    new SetupError([`${file} is wrong:`, ...problems].join('\n  '))
  const exported = file ? await importConfig(folder, file) : {}
  const { data, problems } = listProblems(configSchema(folder), exported, 'its default export')
  if (!data) throw wrong(problems)

  // zod's copies of the engines would lack whatever it does not check.
  const given = exported as PotkeeperConfig
  const ofGames = Object.values(given.games ?? {}).flatMap(({ engine }) => engine ?? [])
  const own = [...new Set([...ofGames, ...(given.engines ?? [])])]
  const twice = own.find((one) => findEngine(own, one.descriptor) !== one)?.descriptor
  if (twice)
    throw new SetupError(`${file} has two engines for ${twice.rulesId} version ${twice.rulesVersion}. Keep one.`)
  const engines = [...own, ...serverEngines.filter(({ descriptor }) => !findEngine(own, descriptor))]

  const games = Object.entries(data.games ?? {}).map(([name, { address, contract, media, keeper = {} }]) => {
    const byName = address || contract ? undefined : engines.find(({ descriptor }) => descriptor.rulesId === name)
    return { name, engine: given.games?.[name]?.engine ?? byName, address, contract, media, keeper }
  })
  const { media, problems: ofMedia } = readGameMedia(engines, games)
  problems.push(...games.flatMap((game) => problemsOf(game, games)), ...ofMedia)
  if (problems.length > 0) throw wrong(problems)
  const { keeper: policy = {}, dealer = {}, house = {} } = data
  return withAddresses({ engines, policy, dealer, house, games, adapter: given.hub, media })
}
