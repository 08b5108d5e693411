import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import solc from 'solc'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { launchBrowser } from '../support/browser.js'

const app = mkdtempSync(join(tmpdir(), 'potkeeper-engine-app-'))
afterAll(() => rmSync(app, { recursive: true, force: true }))

// npm's own variables would point a nested npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/i.test(name)),
)
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'))

/** A studio's client: Connect Four's engine, written against the stand-alone package, and a page that replays with it. */
const page = `
import { parseGoldenMatch, replayGoldenMatch } from 'potkeeper-engine'
import { connectFour } from './engine/connectFour.js'

const file = location.hash.slice(1)
const match = parseGoldenMatch(await (await fetch(file)).text(), file)
const found = replayGoldenMatch(match, connectFour).map(({ step, kind, diff }) => ({ step, kind, diff }))
document.body.appendChild(document.createElement('output')).textContent = JSON.stringify(found)
`

beforeAll(async () => {
  const tarball = (await run('.', 'npm', 'run', '--silent', 'pack:engine', '--', app)).trim()
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }')
  await run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', tarball)

  writeFileSync(join(app, 'page.ts'), page)
  cpSync('examples/connect-four/tsconfig.json', join(app, 'tsconfig.json'))
  for (const folder of ['engine', 'contracts']) {
    mkdirSync(join(app, folder))
    for (const file of readdirSync(join('examples/connect-four', folder)).filter((name) => !name.includes('.test.'))) {
      const source = readFileSync(join('examples/connect-four', folder, file), 'utf8')
      writeFileSync(join(app, folder, file), source.replace(/potkeeper\/engine|potkeeper(?=\/)/g, 'potkeeper-engine'))
    }
  }
}, 600_000)

async function bundle(contents) {
  const options = { bundle: true, minify: true, format: 'esm', platform: 'browser', write: false }
  const { outputFiles } = await build({ ...options, stdin: { contents, resolveDir: app } })
  return outputFiles[0].text
}

async function serve(files) {
  const server = createServer(({ url }, response) => {
    const [type, body] = files[url] ?? []
    response.writeHead(body ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  return `http://127.0.0.1:${server.address().port}`
}

describe('potkeeper-engine, installed from its tarball', () => {
  it('brings only viem, zod, microdiff, @noble/hashes, poseidon-lite and what they need, all under permissive licences', () => {
    const manifest = readJson(app, 'node_modules/potkeeper-engine/package.json')
    expect(Object.keys(manifest.dependencies)).toEqual(['@noble/hashes', 'microdiff', 'poseidon-lite', 'viem', 'zod'])
    expect(readFileSync(join(app, 'node_modules/potkeeper-engine/LICENSE'), 'utf8')).toMatch('MIT License')

    const installed = Object.keys(readJson(app, 'node_modules/.package-lock.json').packages)
    const licences = installed.map((folder) => `${folder}: ${readJson(app, folder, 'package.json').license}`)
    expect(installed).toContain('node_modules/@noble/hashes')
    expect(licences.filter((line) => !/: (MIT|ISC|Apache-2\.0|BSD-[23]-Clause)$/.test(line))).toEqual([])
  })

  it('exports in Node all that potkeeper/engine does', async () => {
    const script = "console.log(JSON.stringify(Object.keys(await import('potkeeper-engine'))))"
    const names = JSON.parse(await run(app, process.execPath, '--input-type=module', '-e', script))
    expect(names.sort()).toEqual(Object.keys(await import('../../engine/index.js')).sort())
    expect(names).toEqual(expect.arrayContaining(['pvpHubAbi', 'pvpGameAbi', 'rps', 'replayGoldenMatch']))
  })

  it("has the types that a game's engine needs", async () => {
    const tsc = resolve('node_modules/typescript/bin/tsc')
    expect(await run(app, process.execPath, tsc).catch(({ stdout, message }) => stdout || message)).toBe('')
  })

  it("has the Solidity that a game's contract needs", () => {
    const locate = (name) => createRequire(join(app, 'page.ts')).resolve(name.replace(/^contracts/, './contracts'))
    const read = (name) => readFileSync(locate(name), 'utf8')
    const entry = 'contracts/ConnectFour.sol'
    const settings = { outputSelection: { [entry]: { ConnectFour: ['abi'] } } }
    const input = JSON.stringify({ language: 'Solidity', sources: { [entry]: { content: read(entry) } }, settings })
    const { errors, contracts } = JSON.parse(solc.compile(input, { import: (name) => ({ contents: read(name) }) }))
    expect(errors).toBeUndefined()
    expect(contracts[entry].ConnectFour.abi.map(({ name }) => name)).toContain('liveness')
  })

  it('leaves out of a bundle what the page does not use', async () => {
    const bonesOnly = await bundle("export { bones } from 'potkeeper-engine'")
    expect(bonesOnly).toContain('The stake is')
    expect(
      [
        'ZodError',
        'Jackpot has no',
        'enterLobby',
        'Delve has no',
        'poseidon-lite',
        'RugPull',
        'potkeeper.fold.1',
      ].filter((text) => bonesOnly.includes(text)),
    ).toEqual([])
    console.log(`Bones alone: ${bonesOnly.length} bytes, ${gzipSync(bonesOnly).length} with gzip`)
  })

  it('replays a golden match in Chromium, and finds the step that was tampered with', async () => {
    const script = await bundle(page)
    console.log(`The replay page: ${script.length} bytes, ${gzipSync(script).length} with gzip`)

    const golden = readJson('examples/connect-four/golden/undo.json')
    const tampered = structuredClone(golden)
    // The drop that is taken back was in column 0.
    const firstDrop = tampered.events.find(({ step }) => step === 3)
    firstDrop.actionData = firstDrop.actionData.replace(/0$/, '5')
    const url = await serve({
      '/': ['text/html', '<!doctype html><body><script type="module" src="page.js"></script>'],
      '/page.js': ['text/javascript', script],
      '/golden.json': ['application/json', JSON.stringify(golden)],
      '/tampered.json': ['application/json', JSON.stringify(tampered)],
    })

    const browser = await launchBrowser()
    async function replay(file) {
      const tab = await browser.newPage()
      const crashed = new Promise((_, reject) => tab.on('pageerror', reject))
      const shown = tab.goto(`${url}/#${file}`).then(() => tab.textContent('output'))
      return JSON.parse(await Promise.race([shown, crashed]))
    }
    expect(await replay('golden.json')).toEqual([])
    expect(await replay('tampered.json')).toEqual([
      { step: 3, kind: 'STATE', diff: [{ path: 'tentative', engine: 5, chain: 0 }] },
    ])
  })
})
