import { sql } from 'kysely'
import {
  concat,
  encodeAbiParameters,
  maxUint256,
  numberToHex,
  parseAbiParameters,
  size,
  stringToHex,
  toFunctionSelector,
  toFunctionSignature,
  zeroAddress,
} from 'viem'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { devTokenAbi } from '../engine/index.js'
import { mockArtifact, startTestChain } from './support/chain.js'
import { createCli, graphql } from './support/cli.js'
import { createTestDatabase } from './support/database.js'
import { caughtUp, startRoles } from './support/roles.js'
import { scriptedStep } from './support/traffic.js'

// One service follows one chain through every test, so each oddity also has to leave the later ones unharmed.
let chain, database, cli, url, scripted, alice, bob

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  ;[alice, bob] = chain.players
  cli = createCli({ DATABASE_URL: database.url, RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub, POLL_INTERVAL_MS: '50' })
  const service = cli.start(['run'])
  scripted = await chain.deployMock('ScriptedGame')
  await chain.writeHub(chain.owner, 'setGame', scripted, true, zeroAddress)
  url = `${await service.url()}/graphql`
})
afterAll(async () => {
  await cli.close()
  await Promise.all([chain.stop(), database.stop()])
})

const encode = (types, ...values) => encodeAbiParameters(parseAbiParameters(types), values)
const word = (value) => numberToHex(value, { size: 32 })

// The last three arguments of `OddAnswers.setOddity`.
const reverts = [1, '0x', 0n]
const burnsGas = [2, '0x', 0n]
const answers = (start, length = size(start)) => [3, start, BigInt(length)]
/** About the most that a view's gas can pay for. */
const MEGABYTES = 1_400_000

/** A contract that is `honest` but for these functions, by signature. */
async function deployOdd(honest, oddities) {
  const address = await chain.deployMock('OddAnswers', [honest])
  for (const [signature, oddity] of Object.entries(oddities)) {
    const args = [toFunctionSelector(signature), ...oddity]
    await chain.write(chain.owner, address, mockArtifact('OddAnswers').abi, 'setOddity', args)
  }
  return address
}

async function listOddGame(honest, oddities) {
  const game = await deployOdd(honest, oddities)
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
  return game
}

async function readLobby(id, fields) {
  await caughtUp(chain, database)
  return (await graphql(url, `{ lobby(id: "${id}") { ${fields} } }`)).lobby
}

/** A lobby of a scripted game, resolved on these stakes. With no one winner, its participants share the pot. */
async function resolve({ stakes, recipients = [], ...lobby }) {
  const id = await chain.open(chain.owner, { game: scripted, ...lobby })
  for (const [player, stake] of stakes) await chain.writeHub(player, 'enterLobby', id, stake, '0x')
  await chain.writeHub(chain.owner, 'startLobby', id, scriptedStep('RESOLVED', { recipients }))
  return id
}

async function runJson(command) {
  await caughtUp(chain, database)
  const { code, stdout } = await cli.run([command, '--json'])
  return { code, ...JSON.parse(stdout) }
}

describe('a token', () => {
  const symbol = (oddity) => ({ 'symbol()': oddity })
  const decimals = (oddity) => ({ 'decimals()': oddity })

  it.each([
    ['a NUL in its symbol', symbol(answers(encode('string', 'a\0b'))), 'ab', 18],
    ['invalid UTF-8 in its symbol', symbol(answers(encode('bytes', '0x61ffc062'))), 'a\ufffd\ufffdb', 18],
    ['a bytes32 for a symbol', symbol(answers(stringToHex('MKR', { size: 32 }))), 'MKR', 18],
    [
      'a symbol of over a megabyte',
      symbol(answers(concat([word(32), word(MEGABYTES - 64), stringToHex('x'.repeat(100))]), MEGABYTES)),
      'x'.repeat(64),
      18,
    ],
    ['a symbol that is no string', symbol(answers(concat([word(32), word(maxUint256)]))), null, 18],
    ['no decimals', decimals(reverts), 'POT', null],
    ['more decimals than a byte holds', decimals(answers(word(maxUint256))), 'POT', null],
    ['views that burn their gas or say nothing', { ...symbol(burnsGas), ...decimals(answers('0x')) }, null, null],
  ])('with %s is indexed, and shows what can be shown', async (_, oddities, shownSymbol, shownDecimals) => {
    const address = await deployOdd(chain.token, { ...symbol(answers(encode('string', 'POT'))), ...oddities })
    await chain.writeHub(chain.owner, 'setToken', address, true)
    await chain.equip(alice, address)
    const id = await chain.seatBones({ stakeToken: address, seats: [alice], stake: 7n })
    // In the API, a token that has not been asked yet looks like one with nothing to show.
    const asked = database.db.selectFrom('tokens').select('address').where('address', '=', address)
    await expect.poll(() => asked.execute()).toHaveLength(1)
    expect(await readLobby(id, 'pot token { address symbol decimals }')).toEqual({
      pot: '7',
      token: { address, symbol: shownSymbol, decimals: shownDecimals },
    })
  })
})

describe('a game', () => {
  const LIVENESS = 'liveness(uint8,bytes,bytes)'
  const GET_CLAIM = toFunctionSignature(mockArtifact('ScriptedGame').abi.find(({ name }) => name === 'getClaim'))
  const stakes = () => [alice, bob].map((player) => [player, 500n])

  it.each([
    ['reverts', reverts, /reverts, or runs out of gas/],
    ['burns all its gas', burnsGas, /reverts, or runs out of gas/],
    ['returns over a megabyte', answers('0x', MEGABYTES), /over 1024 waits/],
    ['returns more than its gas can pay for', answers('0x', 50_000_000), /reverts, or runs out of gas/],
    ['returns nothing', answers('0x'), /no list of waits/],
    ['returns nonsense', answers(`0x${'ab'.repeat(333)}`), /no list of waits/],
    ['promises 2^40 waits', answers(concat([word(15), word(64), word(2 ** 40)]), 4096), /no list of waits/],
  ])('whose liveness view %s has its lobby marked, and no other', async (_, oddity, problem) => {
    const odd = await chain.seatBones({ game: await listOddGame(chain.games.bones, { [LIVENESS]: oddity }) })
    const sound = await chain.seatBones({ seats: [alice] })
    const fields = 'problem waits { kind } replay { status }'
    const replay = { status: 'VERIFIED' }
    expect(await readLobby(odd, fields)).toEqual({ problem: expect.stringMatching(problem), waits: null, replay })
    expect(await readLobby(sound, fields)).toEqual({ problem: null, waits: expect.any(Array), replay })
  })

  it('whose wait has an unknown kind and deadlines of 2^256 - 1 has it shown as it is', async () => {
    const wait = [maxUint256, alice, word(1), maxUint256, maxUint256]
    const status = encode('uint256, (uint256, address, bytes32, uint256, uint256)[]', maxUint256, [wait])
    const id = await chain.seatBones({ game: await listOddGame(chain.games.bones, { [LIVENESS]: answers(status) }) })
    expect(await readLobby(id, 'problem waits { kind actor dueAt forfeitAt }')).toEqual({
      problem: null,
      waits: [{ kind: 'UNKNOWN', actor: alice, dueAt: `${maxUint256}`, forfeitAt: `${maxUint256}` }],
    })
  })

  it.each([
    ['reverts', reverts],
    ['burns all its gas', burnsGas],
    ['returns over a megabyte', answers('0x', MEGABYTES)],
    ['returns nonsense', answers(`0x${'ab'.repeat(96)}`)],
  ])('whose quote of a claim %s has its lobby marked, and no other', async (_, oddity) => {
    const game = await listOddGame(scripted, { [GET_CLAIM]: oddity })
    const [odd, sound] = [await resolve({ game, stakes: stakes() }), await resolve({ stakes: stakes() })]
    const fields = 'problem claimQuotes { nodes { amount } }'
    expect(await readLobby(odd, fields)).toEqual({ problem: expect.stringMatching(/no claim/), claimQuotes: null })
    expect(await readLobby(sound, fields)).toEqual({
      problem: null,
      claimQuotes: { nodes: [{ amount: '490' }, { amount: '490' }] },
    })
  })

  it.each([
    ['revert', reverts],
    ['burn all their gas', burnsGas],
    ['return nonsense', answers(`0x${'ab'.repeat(96)}`, MEGABYTES)],
  ])('whose views of itself %s is indexed with no engine and no liveness', async (_, oddity) => {
    const game = await listOddGame(chain.games.bones, { 'rules()': oddity, 'supportsInterface(bytes4)': oddity })
    const id = await chain.seatBones({ game })
    expect(await readLobby(id, 'pot game { rulesId rulesVersion hasLiveness } replay { status }')).toEqual({
      pot: '2000',
      game: { rulesId: null, rulesVersion: null, hasLiveness: false },
      replay: { status: 'NO_ENGINE' },
    })
  })

  it('that names the rules of Bones and holds any state has its lobby marked as diverged', async () => {
    const game = await listOddGame(scripted, { 'rules()': answers(encode('string, uint16', 'bones', 1)) })
    const id = await chain.open(chain.owner, { game, config: '0x00ff' })
    await chain.writeHub(alice, 'enterLobby', id, 1n, '0x')
    await chain.writeHub(alice, 'startLobby', id, scriptedStep('IN_PROGRESS', { state: '0x00ff00' }))
    expect(await readLobby(id, 'gameState replay { status }')).toEqual({
      gameState: '0x00ff00',
      replay: { status: 'DIVERGED' },
    })
  })

  it('that is sound has its lobby kept to the end, among all of these', async () => {
    const id = await chain.seatBones()
    await chain.deliver(await chain.writeHub(chain.owner, 'startLobby', id, '0x'))
    await chain.passTime(3600)
    const keeper = await startRoles(chain, database, { roles: ['workers'] })
    const phase = async () => (await graphql(url, `{ lobby(id: "${id}") { phase } }`)).lobby.phase
    try {
      await expect.poll(phase).toBe('RESOLVED')
    } finally {
      await keeper.stop()
    }
    expect(await readLobby(id, 'held replay { status }')).toEqual({ held: '0', replay: { status: 'VERIFIED' } })
  })
})

describe('stakes of 2^256 - 1', () => {
  // At a tenth of each pot, this many rounds take even the fees past 2^256.
  const ROUNDS = 11n
  const fee = maxUint256 / 10n
  const toPlayers = maxUint256 - fee
  let token, last

  beforeAll(async () => {
    token = await chain.deployMock('DevToken')
    await chain.writeHub(chain.owner, 'setToken', token, true)
    await chain.writeHub(chain.owner, 'setFeeRate', 1000)
    await chain.writeHub(chain.owner, 'setFeeRecipients', alice, alice, alice)
    await chain.equip(alice, token, maxUint256)
    await chain.equip(bob, token, 0n)
    for (let round = 0n; round < ROUNDS; round++) {
      await resolve({ stakeToken: token, stakes: [[alice, maxUint256]], recipients: [alice] })
      await chain.writeHub(alice, 'withdrawFees', token, alice)
    }
    await chain.write(alice, token, devTokenAbi, 'transfer', [bob, 1n])
    const stakes = [
      [alice, maxUint256 - 1n],
      [bob, 1n],
    ]
    last = await resolve({ stakeToken: token, stakes })
  })

  it('are exact in the API, and the replay agrees with the hub’s arithmetic', async () => {
    const fields = `pot held participants { nodes { totalStake } } settlement { fee distributable }
      claimQuotes { nodes { recipient amount } } replay { status }`
    expect(await readLobby(last, fields)).toEqual({
      pot: `${maxUint256}`,
      held: `${toPlayers}`,
      participants: { nodes: [{ totalStake: `${maxUint256 - 1n}` }, { totalStake: '1' }] },
      settlement: { fee: `${fee}`, distributable: `${toPlayers}` },
      claimQuotes: {
        nodes: expect.arrayContaining([
          { recipient: alice, amount: `${toPlayers - toPlayers / 2n}` },
          { recipient: bob, amount: `${toPlayers / 2n}` },
        ]),
      },
      replay: { status: 'NO_ENGINE' },
    })
  })

  it('add up exactly in SQL, past 2^256', async () => {
    await caughtUp(chain, database)
    const { rows } = await sql`
      select sum(pot) as staked, sum(fee) as fees, (select sum(amount) from fee_withdrawals) as withdrawn
      from lobbies join settlements on lobby_id = id where token = ${token}`.execute(database.db)
    expect(rows).toEqual([{ staked: (ROUNDS + 1n) * maxUint256, fees: (ROUNDS + 1n) * fee, withdrawn: ROUNDS * fee }])
    expect(rows[0].withdrawn).toBeGreaterThan(maxUint256)
  })

  it('are owed to the last unit in `status`, and `audit` finds the whole chain sound', async () => {
    const [status, audit] = await Promise.all([runJson('status'), runJson('audit')])
    const owed = { token, toPlayers: `${toPlayers}`, fees: `${fee}` }
    expect(status.tokens).toContainEqual(expect.objectContaining({ ...owed, hubBalance: `${maxUint256}` }))
    expect(audit.balances).toContainEqual(expect.objectContaining({ ...owed, balance: `${maxUint256}`, surplus: '0' }))
    expect(audit).toMatchObject({ code: 0, findings: [], lobbies: Number(last) })
  })
})
