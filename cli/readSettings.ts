import * as z from 'zod'
import { defaultPolicy } from '../api/limits/policy.js'
import { DEFAULT_TIMEOUT_MS } from '../chain/createRpc.js'
import { MIN_KEY_LENGTH, urlSecrets } from '../chain/urlSecrets.js'
import { readTextFile } from '../devnet/readTextFile.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import type { Environment } from './readEnvironment.js'
import { address, integer, listOf, oneOf, origin, proxies, secretKey, tidy, url } from './settingTypes.js'

const blocks = integer(0, 2 ** 31 - 1).transform(BigInt)

export const port = integer(0, 65_535)

const schema = z.object({
  RPC_URL: listOf(url('http', 'https', 'ws', 'wss')).optional(),
  HUB_ADDRESS: address.optional(),
  START_BLOCK: blocks.optional(),
  IGNORED_TOURNAMENTS: listOf(address).optional(),
  FINALITY_BLOCKS: blocks.optional(),
  RPC_MAX_RPS: integer(1, 100_000).optional(),
  RPC_TIMEOUT_MS: integer(100, 600_000).default(DEFAULT_TIMEOUT_MS),
  POLL_INTERVAL_MS: integer(10, 20_000).default(500),
  PREVIEWS_PER_MINUTE: integer(0, 6000).default(60),
  SQD_GATEWAY: url('http', 'https').optional(),
  DATABASE_URL: url('postgres', 'postgresql').optional(),
  REDIS_URL: url('redis', 'rediss').optional(),
  DATA_DIR: z.string().default('.potkeeper'),
  LEASE_SECONDS: integer(1, 600).default(10),
  KEEPER_PRIVATE_KEY: listOf(secretKey).optional(),
  RANDOMNESS_KEY: secretKey.optional(),
  DEALER_PRIVATE_KEY: secretKey.optional(),
  HOUSE_PRIVATE_KEY: secretKey.optional(),
  DEPLOYER_PRIVATE_KEY: secretKey.optional(),
  OWNER_PRIVATE_KEY: secretKey.optional(),
  DECK_KEYS: z.string().optional(),
  ADMIN_TOKEN: z
    .string()
    .regex(/^[ -~]{1,512}$/, 'must be one line of at most 512 ASCII characters, as it travels in an HTTP header')
    .optional(),
  WEBHOOK_URL: url('http', 'https').optional(),
  HOST: z
    .string()
    .regex(/^[\w.:-]+$/, 'must be a host name or an IP address')
    .default('127.0.0.1'),
  PORT: port.default(4350),
  API_MAX_RPS: integer(0, 1_000_000).default(defaultPolicy.maxRps),
  API_STATEMENT_TIMEOUT_MS: integer(100, 600_000).default(defaultPolicy.statementTimeoutMs),
  API_MAX_SUBSCRIPTIONS: integer(0, 1_000_000).default(defaultPolicy.maxSubscriptions),
  API_MAX_SUBSCRIPTIONS_PER_CLIENT: integer(0, 1_000_000).default(defaultPolicy.maxSubscriptionsPerClient),
  TRUST_PROXY: proxies.default(0),
  CORS_ORIGINS: listOf(origin).default([...defaultPolicy.corsOrigins]),
  LOG_LEVEL: oneOf(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']).default('info'),
})

export type Settings = z.output<typeof schema>
export type SettingName = keyof Settings
export type SettingsWith<Name extends SettingName> = Settings & { [Key in Name]-?: NonNullable<Settings[Key]> }

/** Each may also be given as `<NAME>_FILE`, the path of a file that holds it. */
const secrets: readonly SettingName[] = [
  'RPC_URL',
  'SQD_GATEWAY',
  'DATABASE_URL',
  'REDIS_URL',
  'KEEPER_PRIVATE_KEY',
  'RANDOMNESS_KEY',
  'DEALER_PRIVATE_KEY',
  'HOUSE_PRIVATE_KEY',
  'DEPLOYER_PRIVATE_KEY',
  'OWNER_PRIVATE_KEY',
  'ADMIN_TOKEN',
  'WEBHOOK_URL',
]

const hints: Partial<Record<SettingName, string>> = {
  RPC_URL: "Give the URL of the chain's JSON-RPC endpoint.",
  HUB_ADDRESS: '`potkeeper deploy` prints it.',
  DEPLOYER_PRIVATE_KEY: 'Give the key of an account that has gas money.',
}

/** A `#` opens a comment only after white space, as a URL may hold one. */
export const readSecretFile = (path: string): string => tidy(readTextFile(path).replace(/(^|\s)#.*/g, ''))

function readText(env: Environment, name: SettingName): string | undefined {
  const [text, path] = [tidy(env[name] ?? ''), secrets.includes(name) ? tidy(env[`${name}_FILE`] ?? '') : '']
  if (!path) return text || undefined
  if (text) throw new Error(`${name} and ${name}_FILE are both set. Keep one.`)
  let content: string
  try {
    content = readSecretFile(path)
  } catch (error) {
    // The path may be the secret itself, given to the wrong name.
    throw new Error(`${name}_FILE names a file that cannot be read (${Object(error).code}).`)
  }
  if (!content) throw new Error(`${name}_FILE names an empty file.`)
  return content
}

/** Checks every setting, and names all that are wrong or missing in one error. An empty value counts as not set. */
export function readSettings<Name extends SettingName = never>(
  env: Environment,
  required: readonly Name[] = [],
): SettingsWith<Name> {
  const problems: string[] = []
  const texts: Environment = {}
  for (const name of schema.keyof().options) {
    try {
      texts[name] = readText(env, name)
      const isMissing = texts[name] === undefined && required.includes(name as Name)
      if (isMissing) problems.push(`${name} is not set. ${hints[name] ?? ''}`.trim())
    } catch (error) {
      problems.push(describeError(error))
    }
  }
  const { data, error } = schema.safeParse(texts)
  for (const {
    path: [name, entry],
    message,
  } of error?.issues ?? []) {
    problems.push(`${String(name)}${entry ? `, entry ${Number(entry) + 1},` : ''} ${message}.`)
  }
  if (problems.length > 1) throw new SetupError([`${problems.length} settings are wrong:`, ...problems].join('\n  '))
  if (problems[0]) throw new SetupError(problems[0])
  return data as SettingsWith<Name>
}

/** Every piece of the settings that must never be shown. */
export function secretsOf(settings: Settings): string[] {
  const { ADMIN_TOKEN: token = '' } = settings
  const values = secrets.flatMap((name) => (name === 'ADMIN_TOKEN' ? [] : (settings[name] ?? []))).map(String)
  return [
    ...values.flatMap((value) => (value.startsWith('0x') ? [value.slice(2)] : urlSecrets(value))),
    // The log is JSON. To hide a token as short as `admin` would garble it, and show what the token is.
    ...(token.length < MIN_KEY_LENGTH ? [] : new Set([JSON.stringify(token).slice(1, -1), token])),
  ]
}
