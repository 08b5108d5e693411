import { encodeAbiParameters, parseAbi, parseAbiParameters } from 'viem'
import { vi } from 'vitest'
import { graphql } from '../support/cli.js'
import { connectTo } from './startPlainAnvil.js'

export const STAKE = 10n ** 18n

export const abi = parseAbi([
  'function mint(address to, uint256 amount)',
  'function approve(address spender, uint256 amount) returns (bool)',
  'function balanceOf(address holder) view returns (uint256)',
  'function openLobby(address game, address token, bytes config, bytes openData, address[] invitees) returns (uint256)',
  'function enterLobby(uint256 lobbyId, uint256 stake, bytes entryData)',
  'function startLobby(uint256 lobbyId, bytes actionData)',
  'function submitLobbyAction(uint256 lobbyId, bytes actionData)',
  'function feeBps() view returns (uint16)',
  'function logTail() view returns (uint256 count, bytes24 digest)',
  'function owner() view returns (address)',
  'function tokens(address token) view returns (bool)',
  'function pendingOwner() view returns (address)',
])

const encode = (types, values) => encodeAbiParameters(parseAbiParameters(types), values)

/** Two of anvil's own accounts stake in a new lobby of Bones, and start it. Tables 0 to 4 have different players. */
export async function seatPlayers(stack, { table = 0, game = stack.games.bones, turnSeconds = 60_000 } = {}) {
  const { hub, token } = stack
  const client = connectTo(stack.rpcUrl)
  const players = (await client.getAddresses()).slice(2 * table, 2 * table + 2).map((one) => one.toLowerCase())

  async function send(account, address, functionName, ...args) {
    const hash = await client.writeContract({ account, address, abi, functionName, args, gas: 2_000_000n, chain: null })
    const receipt = await vi.waitFor(() => client.getTransactionReceipt({ hash }), { interval: 10, timeout: 60_000 })
    if (receipt.status !== 'success') throw new Error(`${functionName} reverted in ${hash}`)
    return receipt
  }

  const config = encode('uint256, uint16', [STAKE, turnSeconds])
  const { logs } = await send(players[0], hub, 'openLobby', game, token, config, '0x', [])
  const id = BigInt(logs[0].topics[1])
  for (const player of players) {
    await send(player, token, 'mint', player, STAKE)
    await send(player, token, 'approve', hub, STAKE)
    await send(player, hub, 'enterLobby', id, STAKE, '0x')
  }
  await send(players[0], hub, 'startLobby', id, '0x')

  const move = (seat, kind, column) =>
    send(players[seat], hub, 'submitLobbyAction', id, encode('uint8, uint8', [kind, column]))
  return {
    id,
    players,
    config,
    client,
    roll: (seat) => move(seat, 0, 0),
    place: (seat, column) => move(seat, 1, column),
    balances: () =>
      Promise.all(
        players.map((one) => client.readContract({ address: token, abi, functionName: 'balanceOf', args: [one] })),
      ),
    /** The lobby's fields as GraphQL gives them; `null` until it is indexed. */
    read: async (fields, url = stack.graphqlUrl) => (await graphql(url, `{ lobby(id: "${id}") { ${fields} } }`)).lobby,
  }
}
