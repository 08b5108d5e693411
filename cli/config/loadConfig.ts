import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Address } from 'viem'
import { builtInEngines, findEngine, type GameEngine, type HubAdapter } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { defaultPolicy, type KeeperPolicy } from '../../workers/duty.js'
import type { PotkeeperConfig } from '../defineConfig.js'
import { configSchema } from './configSchema.js'
import { importModule } from './importModule.js'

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
  policy: KeeperPolicy
  games: readonly ConfiguredGame[]
  adapter: HubAdapter | undefined
}

const FILE = 'potkeeper.config.ts'

const wrong = (problems: readonly string[]): SetupError =>
  new SetupError([`${FILE} is wrong:`, ...problems].join('\n  '))

/** Pairs each game's engine with its `address`. `dev` calls it again for the contracts that it has deployed. */
export function withAddresses(config: Config, deployed: Record<string, Address> = {}): Config {
  const games = config.games.map((game) => ({ ...game, address: (game.contract && deployed[game.name]) || game.address }))
  const engines = config.engines.map((engine) => {
    const paired = games.filter((game) => game.engine && findEngine([engine], game.engine.descriptor))
    const contracts = paired.flatMap(({ address }) => address ?? [])
    return contracts.length > 0 ? { ...engine, contracts } : engine
  })
  return { ...config, games, engines }
}

/** The optional `potkeeper.config.ts` of a folder, over the defaults. */
export async function loadConfig(folder = '.'): Promise<Config> {
  const path = resolve(folder, FILE)
  const exported = existsSync(path) ? (await importModule(path, FILE)).default : {}
  if (exported === undefined)
    throw new SetupError(`${FILE} has no default export. Use \`export default defineConfig(…)\`.`)
  const { data, error } = configSchema.safeParse(exported)
  if (error) throw wrong(error.issues.map(({ path, message }) => `${path.join('.') || 'its default export'}: ${message}`))

  // zod's copies of the engines would lack whatever it does not check.
  const given = exported as PotkeeperConfig
  const ofGames = Object.values(given.games ?? {}).flatMap(({ engine }) => engine ?? [])
  const own = [...new Set([...ofGames, ...(given.engines ?? [])])]
  const twice = own.find((one) => findEngine(own, one.descriptor) !== one)?.descriptor
  if (twice)
    throw new SetupError(`${FILE} has two engines for ${twice.rulesId} version ${twice.rulesVersion}. Keep one.`)
  const engines = [...own, ...builtInEngines.filter(({ descriptor }) => !findEngine(own, descriptor))]

  const games = Object.entries(data.games ?? {}).map(([name, { address, contract, media, keeper = {} }]) => {
    const byName = address || contract ? undefined : engines.find(({ descriptor }) => descriptor.rulesId === name)
    const engine = given.games?.[name]?.engine ?? byName
    if (!engine && !address && !contract) throw wrong([`games.${name}: needs an engine, an address or a contract`])
    if (media && !engine) throw wrong([`games.${name}.media: needs an engine, whose rules it is about`])
    const [contractPath, mediaPath] = [contract, media].map((file) => file && resolve(folder, file))
    return { name, engine, address, contract: contractPath, media: mediaPath, keeper }
  })
  return withAddresses({ engines, policy: { ...defaultPolicy, ...data.keeper }, games, adapter: given.hub })
}
