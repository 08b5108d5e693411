import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { SetupError } from '../engine/setupError.js'

export type Anvil = {
  rpcUrl: string
  /** Resolves with the reason if it ends without being stopped. */
  exited: Promise<string>
  stop(): Promise<void>
}

/** The platform's own binary: the npm wrapper hides exit codes and signals. */
function anvilBinary(): string {
  const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`
  try {
    const wrapper = createRequire(import.meta.url).resolve('@foundry-rs/anvil/package.json')
    const file = process.platform === 'win32' ? 'anvil.exe' : 'anvil'
    return createRequire(wrapper).resolve(`@foundry-rs/anvil-${platform}/bin/${file}`)
  } catch {
    throw new SetupError(`anvil is not installed for ${platform}. Install again, without omitting optional packages.`)
  }
}

// Standard input closes when the parent ends, even by `kill -9`. The shell then stops anvil, which saves its state.
const TETHER = 'exec 3<&0; "$@" & chain=$!; (read -r _ <&3; kill $chain) >/dev/null 2>&1 & wait $chain'

/** A local chain on loopback. Port 0 lets the system pick. */
export async function startAnvil({ port, args = [] }: { port: number; args?: readonly string[] }): Promise<Anvil> {
  const anvilArgs = ['--host', '127.0.0.1', '--port', String(port), ...args]
  const isTethered = process.platform !== 'win32'
  // In a process group of its own, it outlives a Ctrl-C until those who use it have stopped.
  const child = isTethered
    ? spawn('sh', ['-c', TETHER, 'sh', anvilBinary(), ...anvilArgs], { detached: true })
    : spawn(anvilBinary(), anvilArgs)

  let complaint = ''
  child.stderr.on('data', (chunk) => {
    complaint = `${complaint}${chunk}`.slice(-1000)
  })
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message))
    child.on('close', (code) => resolve(complaint.trim().split('\n')[0] || `it exited with ${code}`))
  })

  const lines = createInterface({ input: child.stdout })
  const address = await new Promise<string>((resolve, reject) => {
    lines.on('line', (line) => line.startsWith('Listening on ') && resolve(line.slice('Listening on '.length)))
    void ended.then((reason) => reject(new SetupError(`anvil did not start: ${reason}`)))
  })
  // It goes on to print every request, and would block on a full pipe.
  lines.close()
  child.stdout.resume()

  let isStopping = false
  return {
    rpcUrl: `http://${address}`,
    exited: new Promise((resolve) => void ended.then((reason) => isStopping || resolve(reason))),
    async stop() {
      isStopping = true
      if (isTethered) child.stdin.end()
      else child.kill()
      await ended
    },
  }
}
