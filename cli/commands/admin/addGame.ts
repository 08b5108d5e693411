import type { Address, Hex } from 'viem'
import { deployPushflipParts, pushflipCode } from '../../../devnet/deployPushflipParts.js'
import {
  bonesBytecode,
  delveBytecode,
  jackpotBytecode,
  pushflipBytecode,
  rpsBytecode,
} from '../../../devnet/generated/bytecode.js'
import { loadBytecode } from '../../../devnet/loadBytecode.js'
import { loadGames } from '../../../devnet/loadGames.js'
import { printable } from '../../../engine/printable.js'
import { SetupError } from '../../../engine/setupError.js'
import { loadConfig } from '../../config/loadConfig.js'
import { tidy } from '../../settingTypes.js'
import { loadDeckVerifier } from '../loadDeckVerifier.js'
import type { AdminFlags } from './adminFlags.js'
import { deployOnce } from './deployOnce.js'
import type { Hub } from './findHub.js'
import { findPushflipTwin, findTwin } from './findTwin.js'
import { setGame } from './listingPlans.js'
import { type Plan, refuseHubItself } from './plan.js'
import { readListings } from './readListings.js'

const builtIn = new Map([
  ['bones', bonesBytecode],
  ['rps', rpsBytecode],
  ['jackpot', jackpotBytecode],
  ['delve', delveBytecode],
  ['pushflip', pushflipBytecode],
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

export async function addGame(
  hub: Hub,
  input: AdminFlags & { game: string; developer?: Address; copy?: boolean; allowDevDeckKey?: boolean },
): Promise<Plan> {
  const { developer, copy, allowDevDeckKey } = input
  refuseHubItself(hub, developer)
  const name = tidy(input.game)
  const loaded = await loadCode(name)
  const deck = { chainId: hub.chainId, folder: hub.context.settings.DECK_KEYS, allowDevDeckKey }
  const deckVerifier = loaded === pushflipBytecode ? await loadDeckVerifier(hub.rpc, deck) : undefined
  const { games } = await readListings(hub)

  async function deploy(): Promise<Address> {
    const create = (part: string, code: Hex): Promise<Address> => deployOnce(hub, { name: part, code }, input)
    const code = deckVerifier ? pushflipCode(await deployPushflipParts(create, deckVerifier)) : loaded
    // Until a copy is listed the same command resumes it, and afterwards it makes another.
    return deployOnce(hub, { name, code, salt: copy ? `copy ${games.length}` : '' }, input)
  }
  const find = (): Promise<Address | undefined> =>
    deckVerifier ? findPushflipTwin(hub, games, deckVerifier) : findTwin(hub, games, loaded)

  const twin = copy ? undefined : await find()
  if (twin) hub.context.log.info(`${twin} is listed, and has the same code. --copy deploys another.`)
  const address = twin ?? (await deploy())
  return { ...(await setGame(hub, { address, allowed: true, developer })), address }
}
