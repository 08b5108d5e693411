import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { readSections } from '../../circuits/readSections.js'
import { pushflipAbi, pvpHubAbi } from '../../engine/index.js'
import { createAdmin } from '../admin/createAdmin.js'
import { startPlainAnvil } from '../outside/startPlainAnvil.js'
import { createCli } from '../support/cli.js'

const development = loadDeckKeys()
const scratch = mkdtempSync(join(tmpdir(), 'potkeeper-keys-'))

/** The development keys with their first two inputs exchanged: another key, without the minutes of a setup. */
function writeOtherKeys(name, { withItsVerifier }) {
  const folder = join(scratch, name)
  cpSync(development.folder, folder, { recursive: true })
  const edit = (file, change) => writeFileSync(join(folder, file), change(readFileSync(join(folder, file))))
  edit('verification_key.json', (text) => {
    const {
      IC: [first, second, ...rest],
      ...key
    } = JSON.parse(text)
    return JSON.stringify({ ...key, IC: [second, first, ...rest] })
  })
  edit('deck.zkey', (zkey) => {
    const inputs = readSections(zkey, 'zkey').get(3)
    Buffer.concat([inputs.subarray(64, 128), inputs.subarray(0, 64)]).copy(inputs)
    return zkey
  })
  const words = development.words.slice(14, 18).map(String)
  const exchange = (word) => (words.includes(word) ? words[(words.indexOf(word) + 2) % 4] : word)
  if (withItsVerifier) edit('DeckVerifier.sol', (text) => String(text).replace(/\d+/g, exchange))
  return folder
}

let [anvil, own, mismatched] = []
beforeAll(async () => {
  anvil = await startPlainAnvil(['--chain-id', '8453'])
  own = writeOtherKeys('my keys', { withItsVerifier: true })
  mismatched = writeOtherKeys('mismatched', { withItsVerifier: false })
})
afterAll(() => {
  rmSync(scratch, { recursive: true })
  return anvil?.stop()
})

const keyOf = (address) => anvil.client.readContract({ address, abi: pushflipAbi, functionName: 'verificationKey' })
const listing = (address, game) =>
  anvil.client.readContract({ address, abi: pvpHubAbi, functionName: 'games', args: [game] })

/** A funded deployer on a public chain. */
async function setUp() {
  const { address, key } = await anvil.createAccount()
  const cli = createCli({ RPC_URL: anvil.rpcUrl, DEPLOYER_PRIVATE_KEY: key })
  onTestFinished(cli.close)
  const run = (args, env) => cli.start([...args, '--json'], env).exited
  async function succeed(args, env) {
    const { code, stdout, stderr } = await run(args, env)
    expect(code, stderr).toBe(0)
    return { ...JSON.parse(stdout), stderr }
  }
  return { key, run, succeed, sent: () => anvil.client.getTransactionCount({ address }) }
}

it('leaves PushFlip out of a plain deploy, says what to do, and lets the owner add it', async () => {
  const { key, run, succeed, sent } = await setUp()
  const { hub, games, stderr } = await succeed(['deploy'])
  expect(games).not.toHaveProperty('pushflip')
  expect(stderr).toMatch(/PushFlip is left out.*forge proofs.*chain 8453.*DECK_KEYS.*admin add-game pushflip/)

  const before = await sent()
  const refusal = await run(['admin', 'add-game', 'PushFlip'], { HUB_ADDRESS: hub })
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringMatching(/forge proofs.*--allow-dev-deck-key/) })
  expect(await sent()).toBe(before)

  const { address } = await succeed(['admin', 'add-game', 'pushflip', '--allow-dev-deck-key'], { HUB_ADDRESS: hub })
  expect(await keyOf(address)).toEqual(development.words)
  expect(await listing(hub, address)).toContain(true)
  expect(await sent()).toBe(before + 4)

  // From a data folder that remembers nothing.
  const admin = createAdmin({ rpcUrl: anvil.rpcUrl, hub })
  onTestFinished(admin.close)
  const add = (flags, env) => admin.run('addGame', { game: 'pushflip', ...flags }, { OWNER_PRIVATE_KEY: key, ...env })
  expect(await add({ allowDevDeckKey: true })).toMatchObject({ address, calls: [] })
  expect(await sent()).toBe(before + 4)

  const unlisted = await add({ calldata: true }, { DECK_KEYS: own })
  expect(await keyOf(unlisted.address)).toEqual(loadDeckKeys(own).words)
  expect(await add({}, { DECK_KEYS: own })).toMatchObject({ address: unlisted.address })
  expect(await sent()).toBe(before + 8)
})

it('sends nothing for DECK_KEYS that are the development ones, missing, or not those of their verifier', async () => {
  const { run, sent } = await setUp()
  for (const [folder, message] of [
    [development.folder, /^DECK_KEYS holds the development key\..*--allow-dev-deck-key/],
    [join(scratch, 'lost'), /Cannot read \S+lost/],
    [mismatched, /DeckVerifier.sol does not answer verificationKey\(\) with the key/],
  ]) {
    expect(await run(['deploy'], { DECK_KEYS: folder })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    })
  }
  expect(await sent()).toBe(0)
})

it('deploys it with keys of its own, or with the development key when told to', async () => {
  const { succeed } = await setUp()
  const { hub, games, stderr } = await succeed(['deploy'], { DECK_KEYS: ` "${own}" ` })
  expect(await keyOf(games.pushflip)).toEqual(loadDeckKeys(own).words)
  expect(await listing(hub, games.pushflip)).toContain(true)
  expect(stderr).not.toContain('left out')
  expect(await keyOf((await succeed(['deploy', '--allow-dev-deck-key'])).games.pushflip)).toEqual(development.words)
})
