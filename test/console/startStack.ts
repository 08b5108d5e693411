import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { numberToHex, size, stringToHex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { devKey } from '../../devnet/devKeys.js'
import { devTokenAbi, pvpHubAbi } from '../../engine/index.js'
import { connectTo } from '../outside/startPlainAnvil.js'

export const MARKUP = '<img src=x onerror=alert()>'
/** More digits than a float holds. */
const ODD_STAKE = 1_234_567_890_123_456_789_012_345n

export const MARKUP_TOKEN = `0x${'7e'.repeat(20)}`
const QUIET_GAME = `0x${'9a'.repeat(20)}`
const STICKY_GAME = `0x${'57'.repeat(20)}`
const SYMBOL_SLOT = 4

const artifact = (name) => resolve(`.cache/forge/out/${name}.sol/${name}.json`)

/** `hands` has an engine that the console has no board for. */
const config = `
  import { rps } from 'potkeeper/engine'
  const offerings = rps.descriptor.offerings.slice(0, 1)
  const hands = { ...rps, descriptor: { ...rps.descriptor, rulesId: 'hands', name: { en: 'Hands' }, offerings } }
  export default { games: {
    hands: { engine: hands, contract: ${JSON.stringify(artifact('Rps'))} },
  } }`

/**
 * `dev` with its bots, and two lobbies of games without an engine, in a token whose symbol is markup. Nobody can start
 * `quiet`, and `stuck` has resolved with a claim that the keeper cannot find.
 */
export async function startStack(cli) {
  writeFileSync(cli.path('potkeeper.config.ts'), config)
  const { stack } = await cli.startDev()
  const chain = connectTo(stack.rpcUrl)
  const [player] = await chain.getAddresses()

  async function send(account, address, abi, functionName, ...args) {
    const hash = await chain.writeContract({ account, address, abi, functionName, args, gas: 2_000_000n, chain: null })
    const receipt = await chain.waitForTransactionReceipt({ hash, pollingInterval: 20 })
    if (receipt.status !== 'success') throw new Error(`${functionName} reverted in ${hash}`)
    return receipt
  }
  const toHub = (...call) => send(player, stack.hub, pvpHubAbi, ...call)

  async function openLobby(game, config = '0x') {
    const { logs, transactionHash } = await toHub('openLobby', game, MARKUP_TOKEN, config, '0x', [])
    return { id: BigInt(logs[0].topics[1]), transactionHash }
  }

  // The dev token's code, with another symbol in Solidity's layout for a short string.
  const symbol = stringToHex(`\u202e${MARKUP}`)
  const value = symbol.padEnd(64, '0') + numberToHex(2 * size(symbol), { size: 1 }).slice(2)
  await chain.setCode({ address: MARKUP_TOKEN, bytecode: await chain.getCode({ address: stack.token }) })
  await chain.setStorageAt({ address: MARKUP_TOKEN, index: SYMBOL_SLOT, value })
  const owner = privateKeyToAccount(devKey('owner'))
  await send(owner, stack.hub, pvpHubAbi, 'setToken', MARKUP_TOKEN, true)
  await send(player, MARKUP_TOKEN, devTokenAbi, 'mint', player, 2n * ODD_STAKE)
  await send(player, MARKUP_TOKEN, devTokenAbi, 'approve', stack.hub, 2n * ODD_STAKE)

  const { abi, deployedBytecode } = JSON.parse(readFileSync(artifact('QuietGame'), 'utf8'))
  async function stakeIn(game) {
    await chain.setCode({ address: game, bytecode: deployedBytecode.object })
    await send(owner, stack.hub, pvpHubAbi, 'setGame', game, true, player)
    const lobby = await openLobby(game)
    await toHub('enterLobby', lobby.id, ODD_STAKE, '0x')
    return lobby
  }
  const quiet = await stakeIn(QUIET_GAME)
  const stuck = await stakeIn(STICKY_GAME)
  await send(player, STICKY_GAME, abi, 'allow', true, false)
  await toHub('startLobby', stuck.id, '0x')
  await toHub('submitLobbyAction', stuck.id, '0x')

  const games = { ...stack.games, quiet: QUIET_GAME }
  return { ...stack, games, origin: new URL(stack.graphqlUrl).origin, chain, player, quiet, stuck, openLobby, toHub }
}
