import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { devTokenAbi } from '../../engine/index.js'
import { connectTo } from '../outside/startPlainAnvil.js'
import { createCli, graphql } from '../support/cli.js'

const cli = createCli()
afterAll(cli.close)

const isSource = (path) => !['node_modules', '.potkeeper'].includes(basename(path))

/** The copy gets the packages that it declares, and so reaches ours only through `exports`. */
beforeAll(() => {
  cpSync('examples/connect-four', cli.cwd, { recursive: true, filter: isSource })
  const { dependencies, devDependencies } = JSON.parse(readFileSync(cli.path('package.json'), 'utf8'))
  for (const name of ['.bin', ...Object.keys({ ...dependencies, ...devDependencies })]) {
    mkdirSync(dirname(cli.path('node_modules', name)), { recursive: true })
    symlinkSync(name === 'potkeeper' ? resolve() : resolve('node_modules', name), cli.path('node_modules', name))
  }
})

async function npm(...args) {
  const options = { cwd: cli.cwd, env: { PATH: process.env.PATH, NO_COLOR: '1', npm_config_update_notifier: 'false' } }
  const failed = ({ stdout, stderr }) => expect.fail(`npm ${args.join(' ')} failed:\n${stdout}\n${stderr}`)
  return (await promisify(execFile)('npm', args, options).catch(failed)).stdout
}

describe('a copy of examples/connect-four', () => {
  it('passes its own tests, with the conformance suite', async () => {
    const { numPassedTests, numTotalTests } = JSON.parse(await npm('test', '--silent', '--', '--reporter=json'))
    expect(numPassedTests).toBeGreaterThan(10)
    expect(numPassedTests).toBe(numTotalTests)
  })

  it('is deployed by `potkeeper dev`, where a match with an undo is verified and paid', async () => {
    const { stack } = await cli.startDev(['--no-bots'])
    const [, id] = /Played lobby (\d+)/.exec(await npm('run', 'play'))
    const fields =
      'phase game { address } replay { status } settlement { winner distributable } steps { nodes { data } }'
    const read = async () => (await graphql(stack.graphqlUrl, `{ lobby(id: "${id}") { ${fields} } }`)).lobby
    await expect.poll(read).toMatchObject({ phase: 'RESOLVED', replay: { status: 'VERIFIED' } })

    const { game, settlement, steps } = await read()
    expect(game.address).toBe(stack.games.connectFour)
    const undo = `0x${'2'.padStart(64, '0')}${'0'.repeat(64)}`
    expect(steps.nodes.filter(({ data }) => data === undo)).toHaveLength(1)
    const paid = await connectTo(stack.rpcUrl).readContract({
      address: stack.token,
      abi: devTokenAbi,
      functionName: 'balanceOf',
      args: [settlement.winner],
    })
    expect(paid).toBe(BigInt(settlement.distributable))
    expect(paid).toBeGreaterThan(10n ** 18n)
  })
})
