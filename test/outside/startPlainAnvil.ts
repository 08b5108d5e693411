import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { createTestClient, http, parseEther, publicActions, walletActions } from 'viem'
import { generatePrivateKey, privateKeyToAddress } from 'viem/accounts'

const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`
const binary = createRequire(import.meta.url).resolve(`@foundry-rs/anvil-${platform}/bin/anvil`)

export const connectTo = (rpcUrl) =>
  createTestClient({ mode: 'anvil', transport: http(rpcUrl), cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions)

/** An anvil as someone else would start it, with nothing deployed. */
export async function startPlainAnvil(args = []) {
  const child = spawn(binary, ['--port', '0', '--max-persisted-states', '0', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const closed = once(child, 'close')
  const rpcUrl = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on(
      'line',
      (line) => line.startsWith('Listening on ') && resolve(`http://${line.slice(13)}`),
    )
    closed.then(() => reject(new Error('anvil did not start')), reject)
  })
  const client = connectTo(rpcUrl)
  return {
    rpcUrl,
    client,
    /** A new account with gas money. */
    async createAccount(value = parseEther('100')) {
      const key = generatePrivateKey()
      const address = privateKeyToAddress(key).toLowerCase()
      await client.setBalance({ address, value })
      return { key, address }
    },
    async stop() {
      child.kill()
      await closed
    },
  }
}
