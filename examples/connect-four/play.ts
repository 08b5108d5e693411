// Plays one match, with an undo, on the chain of a running `potkeeper dev`. The argument lists each turn's column.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { devTokenAbi, pvpHubAbi } from 'potkeeper/engine'
import {
  type Address,
  createWalletClient,
  type Hash,
  http,
  parseEther,
  publicActions,
  type TransactionReceipt,
} from 'viem'
import { foundry } from 'viem/chains'
import type { Move } from './engine/codecs.js'
import { connectFour } from './engine/connectFour.js'

type Stack = { rpcUrl: string; hub: Address; token: Address; games: { connectFour: Address } }

const columns = process.argv[2] ?? '3434343'
if (!/^[0-6]+$/.test(columns)) throw new Error(`Give columns from 0 to 6, as in 3434343, and not "${columns}".`)

const stack: Stack = JSON.parse(readFileSync('.potkeeper/dev.json', 'utf8'))
const { codecs } = connectFour
// An estimate made in the second of the last step falls short: it misses the cost of storing a new time.
const hub = { address: stack.hub, abi: pvpHubAbi, gas: 1_000_000n }
const token = { address: stack.token, abi: devTokenAbi }
const stake = parseEther('1')

const client = createWalletClient({ chain: foundry, transport: http(stack.rpcUrl), pollingInterval: 50 }).extend(
  publicActions,
)
// The local chain signs for its own ten accounts.
const players = (await client.getAddresses()).slice(0, 2) as [Address, Address]

async function mined(sent: Promise<Hash>): Promise<TransactionReceipt> {
  const receipt = await client.waitForTransactionReceipt({ hash: await sent })
  if (receipt.status !== 'success') throw new Error(`${receipt.transactionHash} reverted.`)
  return receipt
}

const config = codecs.config.encode({ stake, turnSeconds: 300, undo: true })
const opening = [stack.games.connectFour, stack.token, config, '0x', players] as const
const { logs } = await mined(
  client.writeContract({ ...hub, account: players[0], functionName: 'openLobby', args: opening }),
)
const lobbyId = BigInt(logs[0]?.topics[1] ?? 0)

for (const account of players) {
  await mined(client.writeContract({ ...token, account, functionName: 'mint', args: [account, stake] }))
  await mined(client.writeContract({ ...token, account, functionName: 'approve', args: [stack.hub, stake] }))
  await mined(client.writeContract({ ...hub, account, functionName: 'enterLobby', args: [lobbyId, stake, '0x'] }))
}
await mined(client.writeContract({ ...hub, account: players[0], functionName: 'startLobby', args: [lobbyId, '0x'] }))

/** It waits for the toss, which the keeper delivers. */
async function playerToAct(): Promise<Address> {
  for (; ; await sleep(100)) {
    const { gameState } = await client.readContract({ ...hub, functionName: 'getLobby', args: [lobbyId] })
    const { turn } = codecs.state.decode(gameState)
    if (turn !== null) return players[turn]
  }
}

// The first player drops in column 0, and thinks better of it.
const drop = (column: number): Move => ({ kind: 'DROP', column })
const turns = Array.from(columns, Number).flatMap((column): Move[] => [drop(column), { kind: 'CONFIRM' }])
for (const move of [drop(0), { kind: 'UNDO' } as const, ...turns]) {
  const [account, args] = [await playerToAct(), [lobbyId, codecs.move.encode(move)] as const]
  await mined(client.writeContract({ ...hub, account, functionName: 'submitLobbyAction', args }))
}
console.log(`Played lobby ${lobbyId}.`)
