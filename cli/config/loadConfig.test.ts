import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { getAddress } from 'viem'
import { describe, expect, it, onTestFinished } from 'vitest'
import { bones, builtInEngines, engineBuild, serverEngines } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { images } from '../../test/support/media.js'
import { loadConfig } from './loadConfig.js'

const FILE = 'potkeeper.config.ts'
const address = `0x${'ab'.repeat(20)}`

/** Takes the config's source, or files by path. */
function load(files) {
  const folder = mkdtempSync(join(tmpdir(), 'potkeeper (test) '))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [path, content] of Object.entries(typeof files === 'string' ? { [FILE]: files } : files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return loadConfig(folder)
}

const configOf = (members) => `
  import { defineConfig } from 'potkeeper'
  import { bones } from 'potkeeper/engine'
  const like = (rulesId, more) => ({ ...bones, descriptor: { ...bones.descriptor, rulesId, build: 'mine', ...more } })
  export default defineConfig({ ${members} })`
const withGames = (games, files = {}) => ({ [FILE]: configOf(`games: { ${games} }`), ...files })
const icon = { 'art/icon/en.png': images.png }

describe('loadConfig', () => {
  it('gives the built-in engines, their media and no policy of its own where there is no file', async () => {
    const { media, ...rest } = await load({})
    expect(rest).toEqual({ engines: serverEngines, policy: {}, dealer: {}, house: {}, games: [], adapter: undefined })
    expect([...media.keys()]).toEqual(builtInEngines.map(engineBuild))
  })

  it('loads a file that imports the package, in a folder where it is not installed', async () => {
    const { engines, policy } = await load(configOf("engines: [like('dominoes')], keeper: { maxSkips: 4 }"))
    expect(engines).toMatchObject([{ descriptor: { rulesId: 'dominoes' } }, ...serverEngines])
    expect(policy).toEqual({ maxSkips: 4 })
  })

  it("lets the user's engine replace a built-in one, whose media it keeps only for the same rules", async () => {
    const { engines, media } = await load(configOf("engines: [like('bones'), like('bones', { rulesVersion: 2 })]"))
    const forBones = engines.filter(({ descriptor }) => descriptor.rulesId === 'bones').map(engineBuild)
    expect(forBones).toEqual(['bones@1+mine', 'bones@2+mine'])
    expect(forBones.map((build) => media.has(build))).toEqual([true, false])
  })

  it("reads each game's media, and finds its contract", async () => {
    const games = "go: { engine: like('go'), contract: 'src\\\\Go.sol:Go', media: 'art/' }, bones: { media: 'art' }"
    const config = await load(withGames(games, { ...icon, 'src/Go.sol': '' }))
    for (const build of ['go@1+mine', engineBuild(bones)])
      expect(config.media.get(build).icons.en.bytes).toEqual(images.png)
    expect(config.games[0].contract).toMatch(/^\/.*\/src\/Go\.sol:Go$/)
  })

  it("loads the docs' example", async () => {
    const [, source] = /```ts\r?\n(.*?)```/s.exec(readFileSync('docs/config.md', 'utf8'))
    const engine = `${configOf('')}\nexport const connectFour = like('connect-four')`
    const files = { [FILE]: source, 'connectFour.ts': engine, 'ConnectFour.sol': '', 'media/icon/en.png': images.png }
    expect((await load(files)).games.map(({ name }) => name)).toEqual(['connectFour', 'raffle', 'bones'])
  })

  const plain = configOf(`games: { go: { engine: like('go'), address: '${address}' } }`)
  it.each([
    ['a BOM and CRLF', { [FILE]: `\ufeff${plain.replaceAll('\n', '\r\n')}` }],
    ['a checksummed, padded address', plain.replace(address, ` ${getAddress(address)}\\n`)],
    ['a backup beside it', { [FILE]: plain, [`${FILE}.bak`]: '{' }],
    ...['js', 'mjs', 'mts'].map((extension) => [`.${extension}`, { [`potkeeper.config.${extension}`]: plain }]),
    ['a capital', { 'Potkeeper.config.ts': plain }],
    ['a promise', plain.replace(/defineConfig\(\{.*/, 'Promise.resolve($&)')],
  ])('reads a config with %s', async (_, files) => {
    const { games, engines } = await load(files)
    expect([games[0].address, engines[0].contracts]).toEqual([address, [address]])
  })

  const thrower = 'type Unused = 1\n\nthrow new Error("No.")'
  it.each([
    [
      'a syntax error',
      '\r\nconst a = 1\r\nexport default {,}',
      /^potkeeper.config.ts cannot be loaded: line 3: .*Unexpected token$/,
    ],
    [
      'a syntax error in .mjs',
      { 'potkeeper.config.mjs': '\nexport default {,}' },
      /^potkeeper.config.mjs .*: line 2: /,
    ],
    ['a throw', thrower, /cannot be loaded: line 3: No\.$/],
    ['a throw in .mjs', { 'potkeeper.config.mjs': '\nnull.x' }, /cannot be loaded: line 2: /],
    ['a throw in an import', { [FILE]: "import './src/go.js'", 'src/go.ts': thrower }, /: src\/go.ts, line 3: No\.$/],
    ['a throw in our code', configOf("games: bones.codecs.move.decode('0x')"), /loaded: line 5: Expected the 64 bytes/],
    ['a missing import', "\nimport './gone.js'", /loaded: line 2: Cannot find module '.\/gone.js'$/],
    ['no default export', 'export const config = {}', /has no default export/],
    ['a default export that was forgotten', 'const config = { keeper: { maxSkips: 4 } }', /has no default export/],
    ['a function', 'export default () => ({})', /its default export: must be an object/],
    ['two files', { [FILE]: '', 'potkeeper.config.mjs': '' }, /config.mjs and potkeeper.config.ts lie side by side/],
    ['a file in another format', { 'potkeeper.config.json': '{}' }, /^potkeeper.config.json cannot be read/],
    ['a misspelt key', 'export default { keeper: { maxSkip: 4 } }', /keeper: .*"maxSkip"/],
    ['two bad values', 'export default { engines: 1, keeper: { maxSkips: -1 } }', /engines: .*\n {2}keeper.maxSkips: /],
    ['half an engine', 'export default { engines: [{}] }', /engines.0.applyMove: must be a function/],
    ['an optional member that is no function', configOf('engines: [{ ...bones, waits: [] }]'), /engines.0.waits: must/],
    ['two engines for one game', configOf("engines: [like('go'), like('go')]"), /two engines for go version 1/],
    [
      'an engine that is undefined',
      withGames(`go: { engine: undefined, address: '${address}' }`),
      /go.engine: is missing/,
    ],
    [
      'a wrong descriptor',
      withGames("go: { engine: like('go', { name: { en: 'G\\0' }, offerings: [] }) }"),
      /games.go.engine.descriptor.name.en: has a control character.*\n {2}games.go.engine.descriptor.offerings: is empty/,
    ],
    [
      'a missing contract beside a bad address',
      withGames("go: { contract: 'Go.sol:Go', address: '0x12' }"),
      /games.go.address: must be an address.*\n {2}games.go.contract: there is no file \/.*\/Go.sol$/,
    ],
    ['a game whose name is a path', withGames(`'../go': { address: '${address}' }`), /games.\.\.\/go: must be named/],
    ['an entry that names nothing', withGames('chess: {}'), /games.chess: needs an engine, .* built-in game: bones/],
    [
      'one address twice',
      withGames(`a: { address: '${address}' }, b: { address: '${address}' }`),
      /b.address: .* games.a$/,
    ],
    [
      'media without an engine',
      withGames(`go: { address: '${address}', media: 'art' }`, icon),
      /go.media: needs an engine/,
    ],
    [
      'two bundles for one engine',
      withGames("bones: { media: 'art' }, again: { engine: bones, media: 'other' }", icon),
      /games.again.media: differs from that of games.bones/,
    ],
    [
      'a wrong bundle',
      withGames("bones: { media: 'art' }", { 'art/icon/en.png': images.jpeg }),
      /^potkeeper.config.ts is wrong:\n {2}games.bones.media: .*\/art is wrong:\n {4}icon\/en.png: holds image\/jpeg/,
    ],
  ])('refuses %s', async (_, files, message) => {
    const loading = load(files)
    await expect(loading).rejects.toThrow(message)
    await expect(loading).rejects.toThrow(SetupError)
  })
})
