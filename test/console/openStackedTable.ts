import { encodeDeployData, encodeFunctionData } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { expect } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { devTokenAbi, pushflip, pvpHubAbi } from '../../engine/index.js'
import { mockArtifact } from '../support/chain.js'
import { deployPushflip, pushflipConfig, pushflipEntry, pushflipMoves, stackDeck } from '../support/pushflip.js'

/**
 * On the chain of a `dev`, a table of two seats at a PushFlip that takes any proof, so that the test chooses the cards.
 * The test is its dealer and its second seat. The first is left for a visitor.
 */
export async function openStackedTable(client, { hub, token }, { unit, cards }) {
  const owner = privateKeyToAddress(devKey('owner'))
  const [dealer, opponent] = (await client.getAddresses()).slice(-2)
  await client.impersonateAccount({ address: owner })

  async function transact(account, call) {
    const hash = await client.sendTransaction({ account, ...call, chain: null })
    const receipt = await client.waitForTransactionReceipt({ hash, pollingInterval: 100 })
    if (receipt.status !== 'success') throw new Error(`Transaction ${hash} reverted`)
    return receipt
  }
  const write = (from, to, abi, functionName, args) =>
    transact(from, { to, data: encodeFunctionData({ abi, functionName, args }) })
  const writeHub = (from, functionName, ...args) => write(from, hub, pvpHubAbi, functionName, args)
  const readHub = (functionName, ...args) => client.readContract({ address: hub, abi: pvpHubAbi, functionName, args })
  const deployMock = async (name) =>
    (await transact(owner, { data: encodeDeployData(mockArtifact(name)) })).contractAddress

  const game = await deployPushflip({ owner, transact, writeHub, deployMock }, { anyProof: true })
  const config = pushflipConfig({ dealer, unit, turnSeconds: 600, dealerSeconds: 600 })
  await writeHub(opponent, 'openLobby', game, token, config, '0x', [])
  const lobbyId = await readHub('lobbyCount')
  const { links } = stackDeck(cards)

  async function enter(from, stake, kind) {
    await write(from, token, devTokenAbi, 'mint', [from, stake])
    await write(from, token, devTokenAbi, 'approve', [hub, stake])
    await writeHub(from, 'enterLobby', lobbyId, stake, pushflipEntry(kind))
  }

  return {
    lobbyId,
    /** The dealer's move, once the table has come to this stage. */
    async deal(stage) {
      const read = async () => pushflip.codecs.state.decode((await readHub('getLobby', lobbyId)).gameState)
      await expect.poll(read).toMatchObject({ stage })
      const next = links.indexOf((await read()).link)
      const moves = {
        SEED: () => pushflipMoves.seed(1n),
        DECK: () => pushflipMoves.deck(links[0]),
        DRAW: () => pushflipMoves.reveal(cards[next], links[next + 1]),
      }
      await writeHub(dealer, 'submitLobbyAction', lobbyId, moves[stage]())
    },
    /** Takes the second seat, posts the bond and starts. */
    async start() {
      await enter(opponent, 100n * unit, 'SEAT')
      await enter(dealer, 200n * unit, 'BOND')
      // On a busy machine the keeper may be first, and `deal` finds the table started either way.
      await writeHub(dealer, 'startLobby', lobbyId, '0x').catch(() => {})
    },
  }
}
