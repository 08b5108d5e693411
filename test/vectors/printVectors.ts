// Writes what the contract's code answers for each input. With --check it writes nothing, and fails if a file is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { maxUint256, zeroHash } from 'viem'
import * as inputs from './inputs.js'
import { startHarness } from './startHarness.js'

const { ATTACK, BUY, EQUIP, EXPLORE, FLEE, POTION, SURRENDER, UPGRADE } = inputs
const { anyHero, anyInstruction, configOf, createChance, packetOf, runOf, times, word } = inputs
const { ask, stop } = await startHarness()

async function hashes() {
  const { bytes, below } = createChance('hashes')
  const seats = times(8, (index) => ({
    chainId: [1, 8453, 31_337, Number.MAX_SAFE_INTEGER][below(4)],
    hub: bytes().slice(0, 42),
    lobbyId: word([1n, maxUint256][index] ?? below(1e9)),
    seat: index % 4,
    word: [zeroHash, word(maxUint256)][index] ?? bytes(),
  }))
  return await each(seats, async (input) => {
    const [root, fold, entropy] = await ask('hashes', ...Object.values(input))
    return { ...input, root, fold, entropy }
  })
}

async function each(cases, answer) {
  const answers = []
  for (const one of cases) answers.push(await answer(one))
  return answers
}

const packets = () =>
  each(inputs.packets, async (packet) => {
    const [slots, isValid] = await ask('read', packet)
    const instructions = slots.map(([opcode, operand]) => [Number(opcode), Number(operand)])
    return { packet, instructions, groups: slots.flatMap(([, , size]) => Number(size) || []), isValid }
  })

const operands = () =>
  each(
    times(15, (index) => index + 1),
    async (opcode) => ({
      opcode,
      valid: (await ask('operands', opcode)).flatMap((isValid, operand) => (isValid ? [operand] : [])),
    }),
  )

const configs = () =>
  each(Object.entries(inputs.configs), async ([name, config]) => {
    const isAccepted = await ask('preview', config, zeroHash, [zeroHash]).then(
      () => true,
      (error) => {
        if (!error.walk?.((cause) => /execution reverted/.test(cause.details))) throw error
        return false
      },
    )
    return { name, config, isAccepted }
  })

const visits = [0, 1, 4, 31].map((charisma, index) => ({ charisma, marketSeed: [0, 1, 40_503, 65_535][index] }))
const markets = () =>
  each(
    Object.entries(inputs.markets).flatMap(([name, words]) => visits.map((visit) => ({ name, words, ...visit }))),
    async ({ name, words, marketSeed, charisma }) => {
      const items = await ask('shop', words, marketSeed, charisma)
      const [densities, prices] = [0, 2].map((column) => items.map((item) => Number(item[column])))
      const stock = items.flatMap(([, isInStock], index) => (isInStock ? [index + 1] : []))
      return { name, config: configOf(words), marketSeed, charisma, densities, stock, prices }
    },
  )

/** Packets from any state: each opens with a group of one opcode, and goes on with whatever comes. */
function steps() {
  const chance = createChance('steps')
  const { below, pick, bytes } = chance
  const cases = times(390, (index) => {
    const opcode = index < 4 ? SURRENDER : 1 + (index % 8)
    const hero = anyHero(chance, below(8) < ([ATTACK, FLEE, EQUIP].includes(opcode) ? 6 : 1))
    const group = times(1 + below(opcode === UPGRADE ? 9 : 5), () => opcode)
    const rest = [...(opcode === BUY ? [POTION] : []), ...times(below(4), () => 1 + below(below(2) ? 3 : 8))]
    const packet = packetOf([...group, ...rest].map((one) => anyInstruction(chance, one, hero)))
    return { market: pick(['density 32', 'density 31', 'mixed']), run: runOf(hero), packet, fold: bytes() }
  })
  return each(cases, async (input) => {
    const [trail, reached] = await ask(
      'play',
      configOf(inputs.markets[input.market]),
      input.run,
      input.packet,
      input.fold,
    )
    return { ...input, trail: trail.slice(0, Number(reached)).map(word) }
  })
}

/** Whole transcripts: a few forays, something that may end the run, and words that follow it. */
function runs() {
  const chance = createChance('runs')
  const { below, bytes } = chance
  const foray = () => packetOf(times(12, (slot) => anyInstruction(chance, [EXPLORE, ATTACK, FLEE][slot % 3], {})))
  const lasts = [foray, bytes, () => packetOf([[SURRENDER, 0]]), () => packetOf([[POTION, 31]]), () => word(0xaan)]
  const cases = times(30, (index) => {
    const played = [...times(index < 5 ? 30 : below(3), foray), lasts[index % 5](), foray()]
    const words = [bytes(), ...played.flatMap((packet) => [packet, bytes()])]
    return { root: bytes(), words: words.slice(0, index >= 27 ? index - 26 : words.length - (index % 2)) }
  })
  const config = configOf(inputs.markets['density 8'])
  return each(cases, async ({ root, words }) => {
    const [fold, trail] = await ask('preview', config, root, words)
    return { config, root, words, fold, trail: trail.map(word) }
  })
}

try {
  for (const [name, print] of Object.entries({ hashes, packets, operands, configs, markets, steps, runs })) {
    const path = `test/vectors/generated/${name}.json`
    const content = `[\n${(await print()).map((vector) => JSON.stringify(vector)).join(',\n')}\n]\n`
    if (existsSync(path) && readFileSync(path, 'utf8') === content) continue
    if (process.argv.includes('--check')) {
      console.error(`${path} is stale. Run \`npm run vectors\` and commit the result.`)
      process.exitCode = 1
    } else writeFileSync(path, content)
  }
} finally {
  await stop()
}
