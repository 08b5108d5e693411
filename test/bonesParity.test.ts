import { isDeepStrictEqual } from 'node:util'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bones, pvpRulesAbi } from '../engine/index.js'
import { askContract } from './bonesParity/askContract.js'
import { playThroughHub } from './bonesParity/playThroughHub.js'
import { endingOf, endings, scriptMatch } from './bonesParity/scriptMatch.js'
import { startTestChain } from './support/chain.js'

const seed = process.env.PARITY_SEED ?? '1'
const count = Number(process.env.PARITY_MATCHES ?? 28)
if (!Number.isInteger(count) || count < 2 * endings.length) {
  throw new Error(
    `PARITY_MATCHES is ${process.env.PARITY_MATCHES}. It takes ${2 * endings.length} or more to reach every ending.`,
  )
}

// A round has one match for each ending, and every third round is also mined on the hub.
const matches = Array.from({ length: count }, (_, index) => {
  const round = Math.floor(index / endings.length)
  return {
    index,
    seed: `${seed}/${index}`,
    ending: endings[index % endings.length],
    hasDust: round % 2 === 0,
    throughHub: round % 3 === 0,
    // Later than the present, and than the end of the match before.
    startsAt: 10n ** 10n + BigInt(index) * 10n ** 8n,
  }
})

let chain
const scripts = []
function scriptOf(match) {
  scripts[match.index] ??= scriptMatch({ ...match, accounts: chain.players, token: chain.token })
  return scripts[match.index]
}

async function disagreements(game, calls) {
  const found = []
  for (let from = 0; from < calls.length; from += 16) {
    const batch = calls.slice(from, from + 16)
    const answers = await Promise.all(
      batch.map(async (call) => ({ ...call, actual: await askContract(chain, game, call) })),
    )
    found.push(...answers.filter(({ actual, expected }) => !isDeepStrictEqual(actual, expected)))
  }
  return found
}

function diceLeft(gameState) {
  return bones.codecs.state.decode(gameState).boards.flat(2).length
}

const knocksOut = ({ lobby, expected }) =>
  lobby.phase === 'WAITING_PLAYER_ACTION' &&
  expected?.gameState !== undefined &&
  bones.codecs.state.decode(lobby.gameState).die !== null &&
  bones.codecs.state.decode(expected.gameState).die === null &&
  diceLeft(expected.gameState) <= diceLeft(lobby.gameState)

beforeAll(async () => {
  chain = await startTestChain()
  await chain.client.setBalance({ address: chain.provider, value: 10n ** 24n })
})
afterAll(() => chain?.stop())

describe(`the Bones engine and contract, with PARITY_SEED=${seed}`, () => {
  it.for(matches.map((match) => [match.index, match.ending, match]))('agree on match %i (%s)', async ([, , match]) => {
    const calls = scriptOf(match)
    const [first] = await disagreements(chain.games.bones, calls)
    expect(first).toBeUndefined()
    if (match.throughHub) await playThroughHub(chain, calls)
  })

  it('are compared on every kind of ending, move and refusal', () => {
    const calls = matches.flatMap(scriptOf)
    const labelsOf = (test) => [...new Set(calls.filter(test).map(({ label }) => label))]
    const endingsOf = (played) => new Set(played.map((match) => endingOf(scriptOf(match))))
    const decided = endings.filter((ending) => ending !== 'draw')

    expect(endingsOf(matches)).toEqual(new Set([...decided, 'draw with dust', 'even draw']))
    expect([...endingsOf(matches.filter(({ throughHub }) => throughHub))]).toEqual(
      expect.arrayContaining([...decided, 'draw with dust']),
    )
    expect(labelsOf(({ isMined }) => isMined)).toEqual(
      expect.arrayContaining([
        'toss',
        'die',
        'paid claim',
        ...['ROLL', 'PLACE'].flatMap((kind) => [kind, `late ${kind}`, `skipped ${kind}`]),
      ]),
    )
    expect(calls.some((call) => call.isMined && knocksOut(call))).toBe(true)

    const eitherWay = ['open', 'entry', 'start', 'cancel', 'claim', 'move', 'RESIGN by anyone']
    const timed = (when) => [`SKIP ${when}`, `FORFEIT ${when}`]
    const refusals = [
      'move out of turn',
      'malformed move',
      'ADVANCE when overdue',
      ...timed('at its deadline'),
      ...timed('of another subject'),
    ]
    expect(labelsOf(({ isMined, expected }) => !isMined && expected !== null).sort()).toEqual(
      [...eitherWay, 'waits', 'randomness', ...timed('a second later')].sort(),
    )
    expect(labelsOf(({ expected }) => expected === null).sort()).toEqual([...eitherWay, ...refusals].sort())
  })

  it('report the same rules, as BonesDrifted also does', async () => {
    for (const address of [chain.games.bones, chain.games.bonesDrifted]) {
      const rules = await chain.client.readContract({ address, abi: pvpRulesAbi, functionName: 'rules' })
      expect(rules).toEqual([bones.descriptor.rulesId, bones.descriptor.rulesVersion])
    }
  })

  it('are told apart from BonesDrifted by every knock-out, and by nothing else', async () => {
    const calls = matches.slice(0, 2).flatMap(scriptOf)
    const found = await disagreements(chain.games.bonesDrifted, calls)
    expect(found.length).toBeGreaterThan(0)
    expect(found.map(({ actual, ...call }) => call)).toEqual(calls.filter(knocksOut))
    for (const { lobby, actual } of found) expect(diceLeft(actual.gameState)).toBe(diceLeft(lobby.gameState) + 1)
  })
})
