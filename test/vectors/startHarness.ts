import { readFileSync } from 'node:fs'
import { createWalletClient, http, publicActions } from 'viem'
import { foundry } from 'viem/chains'
import { startAnvil } from '../../devnet/startAnvil.js'

export const artifact = (name) => JSON.parse(readFileSync(`.cache/forge/out/${name}.sol/${name}.json`, 'utf8'))

/** The first contract of anvil's first account. The worst transcript's luck depends on it. */
export const worstSeat = {
  chainId: foundry.id,
  hub: '0x5fbdb2315678afecb367f032d93f642f64180aa3',
  lobbyId: 1n,
  seat: 3,
}

/** A new chain with a hub and `DelveHarness`, whose functions `ask` calls. */
export async function startHarness() {
  const anvil = await startAnvil({ port: 0, args: ['--gas-limit', '1000000000', '--hardfork', 'prague'] })
  const transport = http(anvil.rpcUrl, { timeout: 120_000, retryCount: 0 })
  const client = createWalletClient({ chain: foundry, transport }).extend(publicActions)
  const accounts = await client.getAddresses()

  async function mined(hash) {
    const receipt = await client.waitForTransactionReceipt({ hash, pollingInterval: 10, checkReplacement: false })
    if (receipt.status !== 'success') throw new Error(`Transaction ${hash} reverted.`)
    return receipt
  }
  // The most that one transaction may use since Osaka.
  const gas = 16_777_216n
  async function deploy(name, args = []) {
    const { abi, bytecode } = artifact(name)
    const hash = await client.deployContract({ abi, bytecode: bytecode.object, args, account: accounts[0], gas })
    return { abi, address: (await mined(hash)).contractAddress }
  }
  const send = async (contract, functionName, args, account = accounts[0]) =>
    mined(await client.writeContract({ ...contract, functionName, args, account, gas }))

  try {
    const hub = await deploy('PvpHub', [accounts[0], accounts[9]])
    const harness = await deploy('DelveHarness')
    const ask = (functionName, ...args) => client.readContract({ ...harness, functionName, args })
    return { client, accounts, hub, deploy, send, ask, stop: anvil.stop }
  } catch (error) {
    await anvil.stop()
    throw error
  }
}
