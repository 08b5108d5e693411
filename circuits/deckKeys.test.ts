import { cpSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { SetupError } from '../engine/setupError.js'
import { isDevelopmentKey, loadDeckKeys } from './deckKeys.js'

const development = loadDeckKeys()

function copyKeys() {
  const folder = mkdtempSync(join(tmpdir(), 'deck-keys-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  cpSync(development.folder, folder, { recursive: true })
  return folder
}

const edit = (change) => (path) => writeFileSync(path, change(readFileSync(path, 'utf8')))
const changeDelta = edit((text) => text.replace(String(development.words[10]), '1'))

describe('loadDeckKeys', () => {
  it('knows the development keys wherever they are, with a byte order mark and CRLF too', () => {
    const folder = copyKeys()
    edit((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)(join(folder, 'verification_key.json'))
    expect(development.words).toHaveLength(24)
    expect(loadDeckKeys(folder)).toEqual({ folder, words: development.words, isDevelopment: true })
  })

  it.each([
    ['deck.zkey', 'is missing', rmSync, /Cannot read .*deck\.zkey \(ENOENT\)/],
    ['deck.zkey', 'is cut short', (path) => truncateSync(path, 1e6), /deck\.zkey is damaged/],
    ['deck.zkey', 'is empty', truncateSync, /deck\.zkey is damaged/],
    ['verification_key.json', 'is not JSON', edit(() => '{'), /is not a Groth16 key/],
    ['verification_key.json', 'is for PLONK', edit((text) => text.replace('groth16', 'plonk')), /is not a Groth16 key/],
    ['verification_key.json', 'is of another key', changeDelta, /deck\.zkey .* not of the key in verification_key/],
    ['DeckVerifier.sol', 'is of another key', changeDelta, /DeckVerifier\.sol .* not of the key/],
  ])('says so when %s %s', (name, _, spoil, message) => {
    const folder = copyKeys()
    spoil(join(folder, name))
    expect(() => loadDeckKeys(folder)).toThrow(SetupError)
    expect(() => loadDeckKeys(folder)).toThrow(message)
  })
})

it('takes no other words for the development key', () => {
  const { words } = development
  expect([words, words.with(23, 1n), [...words, 1n], []].map(isDevelopmentKey)).toEqual([true, false, false, false])
})
