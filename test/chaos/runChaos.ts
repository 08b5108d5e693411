import { mkdirSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { seededRandom } from '../support/seededRandom.js'
import { createFaults, faultNames } from './createFaults.js'
import { createPlayers } from './createPlayers.js'
import { judge } from './judge.js'
import { listDuties } from './listDuties.js'
import { startFleet } from './startFleet.js'
import { startWorld } from './startWorld.js'

/**
 * `alone` has no reorgs. One can undo the block that a call in the pool, or back in it, was simulated on, such as the
 * block whose hash a delivery signs. No keeper can call that back.
 */
export const modes = {
  rivalled: { isAlone: false, faults: faultNames },
  alone: { isAlone: true, faults: faultNames.filter((name) => !['rival', 'reorg'].includes(name)) },
}

const BLOCK_MS = 400
const OPENS_A_BLOCK = 5
const FAULT_CHANCE = 0.3
/** The next waits for the hub to log something, so that no restart can cure a keeper that has stalled. */
const FAULTS_IN_A_ROW = 2
/** The last few lobbies are left to end in peace. */
const STRAGGLERS = 4
/** A run in which the hub logs nothing for this long, or the keeper's books do not settle, is judged as it stands. */
const PATIENCE_MS = 60_000

/** The time of the next block, if the clock is to jump: mostly to the nearest deadline, and at times past many. */
function chooseJump({ book }, players, random, isOpening) {
  if (!random.chance(isOpening ? 0.25 : 0.5)) return undefined
  const abandoned = players.unfinished().filter(({ header }) => players.hasLeft(header.id))
  const ahead = abandoned
    .map((match) => listDuties(book, match).map(({ from }) => Number(from)))
    .map((times) => Math.min(...times.filter((time) => time > book.head.timestamp + 2n)))
    .filter(Number.isFinite)
  if (ahead.length === 0) return undefined
  if (random.chance(isOpening ? 0.1 : 0.5)) return random.pick(ahead)
  // Every long jump sends away those who are still playing.
  const nearest = Math.min(...ahead)
  return isOpening && nearest > book.head.timestamp + 60n ? undefined : nearest
}

/** Only when to judge is taken from the keeper: whether it was right to call its work finished is not. */
async function hasSettled({ db }) {
  const { rows } = await sql`select 1 from keeper_transactions where status in ('PENDING', 'MINED') limit 1`.execute(db)
  return rows.length === 0
}

async function storm(world, fleet, { seed, lobbies, mode, faults: names, onProgress }) {
  const { book } = world
  const random = seededRandom(`${seed}/clock`)
  const players = createPlayers(world, { seed, comeBack: !modes[mode].isAlone })
  const faults = createFaults(names, { world, fleet, players, random: seededRandom(`${seed}/faults`) })
  const unseen = () => [
    ...Object.keys(faults.counts).filter((name) => faults.counts[name] === 0),
    ...Object.keys(players.left).filter((point) => players.left[point].size === 0),
  ]

  for (const deadline = Date.now() + PATIENCE_MS; !fleet.workers.every((worker) => worker.isUp()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`The workers did not start:\n${fleet.logs()}`)
  }
  let [events, movedAt, inARow, jumps] = [0, Date.now(), 0, 0]
  for (let wanted = lobbies; Date.now() - movedAt < PATIENCE_MS && fleet.crashes.length === 0; ) {
    const unfinished = players.unfinished().length
    // A small run may be over before each fault has found its moment. It then gets more lobbies, up to a limit.
    if (book.matches.size >= wanted && unfinished <= STRAGGLERS && unseen().length > 0 && wanted < lobbies + 60)
      wanted += 6
    const toOpen = wanted - book.matches.size
    const isOver = toOpen <= 0 && unfinished === 0
    if (isOver && faults.isCalm() && (await hasSettled(world))) break

    const due = sleep(BLOCK_MS)
    await players.act(Math.min(toOpen, OPENS_A_BLOCK))
    await due
    const mayRepeat = inARow < FAULTS_IN_A_ROW && unfinished > STRAGGLERS
    if (!isOver && random.chance(FAULT_CHANCE) && faults.startOne({ mayRepeat })) inARow++
    await faults.resume()
    const jump = chooseJump(world, players, random, toOpen > 0)
    if (jump) jumps++
    await world.mine(jump)

    if (book.entries.length > events) [events, movedAt, inARow] = [book.entries.length, Date.now(), 0]
    onProgress?.({
      block: book.head.number,
      opened: book.matches.size,
      ended: book.matches.size - players.unfinished().length,
    })
  }
  const left = Object.fromEntries(Object.entries(players.left).map(([point, ids]) => [point, ids.size]))
  return { lobbies: book.matches.size, blocks: Number(book.head.number), jumps, left, faults: faults.counts, unseen }
}

/** What the processes logged and what the keeper recorded, for whoever looks into a failure. */
async function saveEvidence({ db }, fleet, name) {
  const path = `.cache/chaos/${name}.log`
  const parts = [fleet.logs()]
  for (const table of [
    'duties',
    'duty_attempts',
    'keeper_transactions',
    'keeper_broadcasts',
    'keeper_keys',
    'agenda',
  ]) {
    const { rows } = await sql`select (to_jsonb(t) - 'raw')::text as line from ${sql.table(table)} t`.execute(db)
    parts.push(`== ${table}`, ...rows.map(({ line }) => line))
  }
  mkdirSync('.cache/chaos', { recursive: true })
  writeFileSync(path, `${parts.join('\n')}\n`)
  return path
}

/**
 * One run: lobbies of every game are abandoned to real processes of the built command, among faults, and the chain is
 * then judged. It has passed if there are no `findings`.
 *
 * The seed fixes each lobby's fate and the dice of the faults. Where in the keeper's work each one lands is up to the
 * machine, so a failure may take a few runs to repeat.
 */
export async function runChaos({ seed, lobbies, mode, faults = modes[mode].faults, onProgress }) {
  const world = await startWorld()
  let fleet
  try {
    fleet = await startFleet(world)
    const { unseen, ...counts } = await storm(world, fleet, { seed, lobbies, mode, faults, onProgress })
    const { findings, ...work } = await judge(world, modes[mode])
    findings.push(
      ...fleet.crashes.map((text) => ({ check: 'alive', text })),
      ...unseen().map((name) => ({ check: 'coverage', text: `This never happened: ${name}.` })),
    )
    const evidence = await saveEvidence(world, fleet, `${mode}-${seed}`)
    return { findings, evidence, ...counts, ...work }
  } finally {
    await fleet?.stop()
    await world.stop()
  }
}
