import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { SetupError } from '../engine/setupError.js'
import { readSettings, secretsOf } from './readSettings.js'

const [key, otherKey] = ['ab', 'cd'].map((byte) => `0x${byte.repeat(32)}`)
const hub = '0x5fbdb2315678afecb367f032d93f642f64180aa3'

const folder = mkdtempSync(join(tmpdir(), 'potkeeper-'))
afterAll(() => rmSync(folder, { recursive: true }))
let fileCount = 0
function fileOf(content) {
  const path = join(folder, String(fileCount++))
  writeFileSync(path, content)
  return path
}

describe('readSettings', () => {
  it('needs nothing, listens on loopback, and takes an empty value as not set', () => {
    expect(readSettings({ PORT: '', RPC_URL: ' ' })).toMatchObject({
      HOST: '127.0.0.1',
      PORT: 4350,
      RPC_URL: undefined,
    })
  })

  it.each([
    ['HUB_ADDRESS', '0x5FbDB2315678afecb367f032d93F642f64180aa3', hub],
    ['HUB_ADDRESS', ` "${hub}"\r`, hub],
    ['KEEPER_PRIVATE_KEY', `${key.slice(2)}, ${otherKey},${key}`, [key, otherKey]],
    ['RPC_URL', 'HTTP://a.test/Key, wss://b.test', ['http://a.test/Key', 'wss://b.test']],
    ['START_BLOCK', '12,345,678', 12_345_678n],
    ['FINALITY_BLOCKS', '0', 0n],
    ['LOG_LEVEL', 'DEBUG', 'debug'],
    ['API_MAX_RPS', '0', 0],
    ['TRUST_PROXY', '2', 2],
    ['TRUST_PROXY', 'Loopback, 10.0.0.0/8', ['loopback', '10.0.0.0/8']],
    ['CORS_ORIGINS', '"*"', ['*']],
    [
      'CORS_ORIGINS',
      '"HTTPS://Game.test:443/", "http://localhost:5173"',
      ['https://game.test', 'http://localhost:5173'],
    ],
  ])('reads %s=%j', (name, text, value) => {
    expect(readSettings({ [name]: text })[name]).toEqual(value)
  })

  it.each([
    ['HUB_ADDRESS', hub.slice(0, -1), 'HUB_ADDRESS must be an address'],
    ['RANDOMNESS_KEY', `0x${'0'.repeat(64)}`, 'RANDOMNESS_KEY is not a valid key'],
    ['KEEPER_PRIVATE_KEY', `${key},0x12`, 'KEEPER_PRIVATE_KEY, entry 2, must be a key'],
    ['RPC_URL', 'localhost:8545', 'RPC_URL must be a URL that starts with http://'],
    ['PORT', '65536', 'PORT must be a whole number from 0 to 65535'],
    ['TRUST_PROXY', 'true', 'TRUST_PROXY must be the number of proxies'],
    ['TRUST_PROXY', '1,2', 'TRUST_PROXY must be the number of proxies'],
    ['CORS_ORIGINS', 'game.test', 'CORS_ORIGINS must be * or an origin'],
    ['CORS_ORIGINS', 'https://*.game.test', 'CORS_ORIGINS must be * or an origin'],
    ['CORS_ORIGINS', 'https://game.test/play', 'CORS_ORIGINS must be * or an origin'],
    ['START_BLOCK', '1.234', 'START_BLOCK must be a whole number'],
    ['START_BLOCK', '-1', 'START_BLOCK must be a whole number'],
  ])('refuses %s=%s, and does not repeat the value', (name, text, message) => {
    const read = () => readSettings({ [name]: text })
    expect(read).toThrow(SetupError)
    expect(read).toThrow(message)
    expect(read).not.toThrow(text)
  })

  it('names every bad setting at once', () => {
    expect(() => readSettings({ PORT: 'http', REDIS_URL_FILE: fileOf('\n') }, ['HUB_ADDRESS'])).toThrow(
      /^3 settings are wrong:\n {2}HUB_ADDRESS is not set.*\n {2}REDIS_URL_FILE names an empty file.\n {2}PORT must/,
    )
  })

  it.each([
    ['lines', `${key}\n${otherKey}\n`],
    ['a byte order mark and CRLF', `\ufeff${key}\r\n${otherKey}\r\n`],
    ['UTF-16', Buffer.from(`\ufeff${key}\r\n${otherKey}`, 'utf16le')],
    ['comments', `# The first keeper\n${key}\n\n${otherKey} # The second\n`],
  ])('reads keys from a file with %s', (_, content) => {
    expect(readSettings({ KEEPER_PRIVATE_KEY_FILE: fileOf(content) }).KEEPER_PRIVATE_KEY).toEqual([key, otherKey])
  })

  it('refuses a secret that is given in both forms', () => {
    expect(() => readSettings({ RANDOMNESS_KEY: key, RANDOMNESS_KEY_FILE: fileOf(key) })).toThrow('are both set')
  })

  it('does not repeat a key that was given as a path', () => {
    expect(() => readSettings({ RANDOMNESS_KEY_FILE: key })).toThrow(
      /^RANDOMNESS_KEY_FILE names a file that cannot be read \(ENOENT\)\.$/,
    )
  })
})

describe('secretsOf', () => {
  it('lists keys, passwords and what may be a key in an RPC URL', () => {
    const settings = readSettings({
      KEEPER_PRIVATE_KEY: key,
      RPC_URL: 'https://a.test/v2/path-secret?key=query-secret',
      DATABASE_URL: 'postgres://me:pass%40word@db.test/potkeeper',
    })
    expect(secretsOf(settings).sort()).toEqual([
      key.slice(2),
      'pass%40word',
      'pass@word',
      'path-secret',
      'query-secret',
    ])
  })

  it("lists a webhook's key, and not the plain words of its path", () => {
    const settings = readSettings({ WEBHOOK_URL: 'https://a.test/services/webhooks/Potkeeper/onlyletters' })
    expect(secretsOf(settings)).toEqual(['onlyletters'])
  })

  it.each([
    ['a-long-enough-token', ['a-long-enough-token']],
    ['0x-not-a-key', ['0x-not-a-key']],
    ['with"a-quote', ['with\\"a-quote', 'with"a-quote']],
    ['0x', []],
  ])('lists the admin token %s as it would be logged, unless hiding it would garble the log', (ADMIN_TOKEN, hidden) => {
    expect(secretsOf(readSettings({ ADMIN_TOKEN }))).toEqual(hidden)
  })
})

describe('ADMIN_TOKEN', () => {
  it('may be short, quoted or several words', () => {
    const read = (ADMIN_TOKEN) => readSettings({ ADMIN_TOKEN }).ADMIN_TOKEN
    expect(['x', ' "two words"\r'].map(read)).toEqual(['x', 'two words'])
  })

  it.each(['two\nlines', 'pässword', 'x'.repeat(513)])(
    'is refused, and not repeated, if no header can carry it',
    (ADMIN_TOKEN) => {
      expect(() => readSettings({ ADMIN_TOKEN })).toThrow(
        /^ADMIN_TOKEN must be one line of at most 512 ASCII characters, as it travels in an HTTP header\.$/,
      )
    },
  )
})
