import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import solc from 'solc'
import { afterAll, describe, expect, it, vi } from 'vitest'
import { pvpGameAbi } from '../engine/index.js'
import { SetupError } from '../engine/setupError.js'
import { jackpotBytecode } from './generated/bytecode.js'
import { loadBytecode } from './loadBytecode.js'

const folder = mkdtempSync(join(tmpdir(), 'potkeeper bytecode é-'))
afterAll(() => rmSync(folder, { recursive: true }))

function write(name, content) {
  const path = join(folder, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

/** The least that passes for a game. Its code holds `mark`. */
const game = (name, mark = '0xc0ffee') => `contract ${name} { uint x; fallback() external { x = ${mark}; } }`

async function refusal(path) {
  const error = await loadBytecode(path).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(SetupError)
  return error.message.replaceAll(`${folder}/`, '')
}

describe('a Solidity file', () => {
  it('compiles to exactly what forge makes of it', async () => {
    expect(await loadBytecode('contracts/src/games/jackpot/Jackpot.sol')).toBe(jackpotBytecode)
  })

  it('imports its neighbours, its packages, and ours under either name', async () => {
    write('app/node_modules/@studio/marks/package.json', '{ "exports": {} }')
    write('app/node_modules/@studio/marks/All.sol', 'import "./Mark.sol";')
    write('app/node_modules/@studio/marks/Mark.sol', 'uint constant MARK = 0xabcdef;')
    write('app/Imports.sol', 'import "@studio/marks/All.sol"; import "potkeeper-engine/contracts/Bps.sol";')
    const source = `import "../Imports.sol"; import "potkeeper/contracts/Bps.sol"; ${game('Game', 'Bps.shareDown(MARK, Bps.WHOLE)')}`
    expect(await loadBytecode(write('app/src/Game.sol', source))).toContain('abcdef')
  })

  it('may be saved with a byte-order mark and CRLF, or as UTF-16', async () => {
    const text = `\ufeff// é\r\n${game('Game')}\r\n`
    expect(await loadBytecode(` ${write('Saved.SOL', text)} `)).toContain('c0ffee')
    expect(await loadBytecode(write('Wide.sol', Buffer.from(text, 'utf16le')))).toContain('c0ffee')
  })

  it('gives the contract that is named, or else that of its own name', async () => {
    const path = write('Two.sol', `${game('One', '0x111111')} ${game('Two', '0x222222')}`)
    expect(await loadBytecode(path)).toContain('222222')
    expect(await loadBytecode(`${path}:One`)).toContain('111111')
    expect(await refusal(`${path}:Three`)).toBe(
      'Two.sol has no contract Three. Choose from One, Two, as in Two.sol:One.',
    )
  })

  it('is refused with the file, line and cause of an error in an import', async () => {
    write('Broken.sol', '// Würfel ⚀⚁⚂\ncontract Broken {\n  uint x = missing;\n}')
    expect(await refusal(write('Uses.sol', 'import "./Broken.sol";'))).toBe(
      'Uses.sol does not compile:\n  Broken.sol:3:12: DeclarationError: Undeclared identifier.',
    )
  })

  it.each([
    ['no such import', '\nimport "@nobody/Here.sol";', /Bad.sol:2:1: .*@nobody\/Here.sol.*in no node_modules/],
    ['no such neighbour', 'import "./Gone.sol";', /Bad.sol:1:1: .*Gone.sol cannot be read: there is no such file/],
    ['another compiler', 'pragma solidity ^0.7.0;', /Bad.sol:1:1: .*requires different compiler version/],
    ['nothing', '', /^Bad.sol has no contract that could be deployed/],
    ['several contracts', `${game('A')} ${game('B')}`, /has several contracts. Choose from A, B, as in Bad.sol:A/],
    ['an abstract contract', `abstract ${game('Bad')}`, /^Bad.sol:Bad has no code: it is abstract/],
    ['arguments', 'contract Bad { constructor(uint8 rounds) {} }', /needs arguments \(uint8 rounds\)/],
    [
      'a linked library',
      `library Sums { function one() public pure returns (uint) { return 1; } } ${game('Bad', 'Sums.one()')}`,
      /needs Sums to be linked/,
    ],
    [
      'too much code',
      `contract Bad { bytes public constant TEXT = "${'a'.repeat(24_576)}"; }`,
      /has 24\d{3} bytes of code, and a chain takes 24576/,
    ],
    ['no hooks', 'contract Bad { function canCancel() external {} }', /is no game: it lacks canCancel, getClaim, on/],
  ])('is refused when it has %s', async (_, source, message) => {
    expect(await refusal(write('Bad.sol', source))).toMatch(message)
  })

  it('is compiled again only when a source has changed, or the cache is damaged', async () => {
    const compile = vi.spyOn(solc, 'compile')
    const cacheFolder = join(folder, 'cache')
    const path = write('Cached.sol', `import "./Mark.sol"; ${game('Cached', 'MARK')}`)
    async function expectLoad(mark, compilations) {
      expect(await loadBytecode(path, { cacheFolder })).toContain(mark)
      expect(compile).toHaveBeenCalledTimes(compilations)
    }
    write('Mark.sol', 'uint constant MARK = 0xaaaaaa;')
    await expectLoad('aaaaaa', 1)
    await expectLoad('aaaaaa', 1)
    write('Mark.sol', 'uint constant MARK = 0xbbbbbb;')
    await expectLoad('bbbbbb', 2)
    const entry = join(cacheFolder, ...readdirSync(cacheFolder))
    writeFileSync(entry, readFileSync(entry, 'utf8').replaceAll('bbbbbb', 'cccccc'))
    await expectLoad('bbbbbb', 3)
  })
})

describe('an artifact', () => {
  const hardhat = { abi: pvpGameAbi, bytecode: '0x60AB', deployedBytecode: '0x00', linkReferences: {} }

  it("is read in forge's form and in Hardhat's", async () => {
    expect(await loadBytecode('.cache/forge/out/Jackpot.sol/Jackpot.json')).toBe(jackpotBytecode)
    expect(await loadBytecode(write('Hardhat.json', `\ufeff${JSON.stringify(hardhat)}`))).toBe('0x60ab')
  })

  it.each([
    [{ bytecode: '0x' }, /has no code/],
    [{ bytecode: '0x60a' }, /is not hex/],
    [{ bytecode: 7 }, /^Bad.json is not a forge or Hardhat artifact. bytecode: expected hex/],
    [{ bytecode: '0x73__$ab$__', linkReferences: { 'Sums.sol': { Sums: [] } } }, /needs Sums to be linked/],
    [{ bytecode: '00'.repeat(49_153) }, /49153 bytes of creation code/],
    [{ abi: pvpGameAbi.filter(({ name }) => name !== 'onEntry') }, /it lacks onEntry\. /],
  ])('is refused for fault %#', async (fault, message) => {
    expect(await refusal(write('Bad.json', JSON.stringify({ ...hardhat, ...fault })))).toMatch(message)
  })
})

it('refuses a file that is missing, cut short or of another kind', async () => {
  expect(await refusal(join(folder, 'Gone.sol'))).toBe('Gone.sol cannot be read: there is no such file.')
  expect(await refusal(write('Cut.json', '{ "abi": ['))).toMatch(/^Cut.json is not JSON/)
  expect(await refusal(write('Game.vy', ''))).toMatch(/^Game.vy is no contract/)
})
