import type { Address, Hex } from 'viem'
import { isExecutionFailure } from '../../../chain/rpcErrors.js'
import { bonesBytecode, delveBytecode, jackpotBytecode, rpsBytecode } from '../../../devnet/generated/bytecode.js'
import { loadBytecode } from '../../../devnet/loadBytecode.js'
import { loadGames } from '../../../devnet/loadGames.js'
import { printable } from '../../../engine/printable.js'
import { SetupError } from '../../../engine/setupError.js'
import { loadConfig } from '../../config/loadConfig.js'
import { tidy } from '../../settingTypes.js'
import type { AdminFlags } from './adminFlags.js'
import { deployOnce } from './deployOnce.js'
import type { Hub } from './findHub.js'
import { setGame } from './listingPlans.js'
import { type Plan, refuseHubItself } from './plan.js'
import { type Listings, readListings } from './readListings.js'

const builtIn = new Map([
  ['bones', bonesBytecode],
  ['rps', rpsBytecode],
  ['jackpot', jackpotBytecode],
  ['delve', delveBytecode],
])

async function loadCode(game: string): Promise<Hex> {
  if (/\.(json|sol(\s*:.*)?)$/i.test(game)) return loadBytecode(game)
  const own = (await loadConfig()).games.filter(({ contract }) => contract)
  const entry =
    own.find(({ name }) => name === game) ?? own.find(({ name }) => name.toLowerCase() === game.toLowerCase())
  const code = entry ? (await loadGames([entry])).get(entry.name) : builtIn.get(game.toLowerCase())
  if (code) return code
  // What is not repeated may be a key that was pasted in the wrong place.
  if (/^(0x)?[0-9a-f]{40,}$/i.test(game)) {
    throw new SetupError('That is no contract to deploy. One that is on chain is listed with `admin list-game`.')
  }
  const names = [...new Set([...builtIn.keys(), ...own.map(({ name }) => name)])].join(', ')
  throw new SetupError(`There is no game "${printable(game, 100)}". Give one of ${names}, a .sol file or an artifact.`)
}

/** The newest listed game whose code is what this creation code would deploy. */
async function findTwin({ rpc }: Hub, games: Listings['games'], creationCode: Hex): Promise<Address | undefined> {
  // A constructor that fails is explained when it is rehearsed.
  const code = await rpc.request('eth_call', [{ data: creationCode }, 'latest']).catch((error) => {
    if (!isExecutionFailure(error)) throw error
  })
  for (const { address, allowed } of [...games].reverse()) {
    if (allowed && (await rpc.request('eth_getCode', [address, 'latest'])) === code) return address
  }
  return undefined
}

export async function addGame(
  hub: Hub,
  input: AdminFlags & { game: string; developer?: Address; copy?: boolean },
): Promise<Plan> {
  const { developer, copy } = input
  refuseHubItself(hub, developer)
  const name = tidy(input.game)
  const code = await loadCode(name)
  const { games } = await readListings(hub)
  const twin = copy ? undefined : await findTwin(hub, games, code)
  if (twin) hub.context.log.info(`${twin} is listed, and has the same code. --copy deploys another.`)
  // Until a copy is listed the same command resumes it, and afterwards it makes another.
  const salt = copy ? `copy ${games.length}` : ''
  const address = twin ?? (await deployOnce(hub, { name, code, salt }, input))
  return { ...(await setGame(hub, { address, allowed: true, developer })), address }
}
