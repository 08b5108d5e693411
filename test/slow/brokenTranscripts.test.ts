import { expect, it } from 'vitest'
import { bonesBytecode, delveBytecode } from '../../devnet/generated/bytecode.js'
import { accept, decodePacket, delve, reject } from '../../engine/index.js'
import { conformance } from '../../testing/index.js'

/** The shortest matches, as shrinking is most of the work. */
const offerings = [{ ...delve.descriptor.offerings[0], seatCounts: [2], clocks: [5] }]
const shortened = (engine) => ({ ...engine, descriptor: { ...engine.descriptor, offerings } })

const failureOf = (check, { engine, contract = delveBytecode }) =>
  conformance({ engine: shortened(engine), contract, matches: 6 })
    .find(({ name }) => name.startsWith(check))
    .run()
    .catch(({ message }) => message)

/** Delve, but for the moves that `instead` has a verdict on. */
const withMoves = (instead) => ({
  ...delve,
  applyMove: (ctx, call) => instead(ctx, call) ?? delve.applyMove(ctx, call),
})
const onSettle = (instead) => withMoves((ctx, call) => (call.move.kind === 'SETTLE' ? instead(ctx, call) : undefined))
const playersOnly = onSettle(({ state }, { actor, move }) =>
  actor === state.seats[move.seat]?.player ? undefined : reject('Not yours.'),
)

it.each([
  ['lets only a player settle', 'lets anyone settle', playersOnly, /applyMove refuses its settlement/],
  ['lets only a player settle', 'lets a stranger end', playersOnly, /without voiding a seat/],
  [
    'takes a transcript on trust',
    'lets anyone settle',
    onSettle(({ state, lobby }, { move }) =>
      move.words.length === 0 ? accept({ state, phase: lobby.phase, recipients: [] }) : undefined,
    ),
    /settles seat \d by a transcript that is not its own/,
  ],
  [
    'settles a run that goes on',
    'lets anyone settle',
    onSettle((ctx, call) => {
      const finish = (one) => (one.status === 'RUNNING' ? { ...one, status: 'FINISHED' } : one)
      return delve.applyMove({ ...ctx, state: { ...ctx.state, seats: ctx.state.seats.map(finish) } }, call)
    }),
    /is RUNNING and its run goes on, and applyMove takes its settlement/,
  ],
  [
    'refuses a malformed packet',
    'commits any packet',
    withMoves((_, { move }) => (move.kind === 'COMMIT' && !decodePacket(move.packet) ? reject('No.') : undefined)),
    /is RUNNING, and applyMove refuses its packet/,
  ],
  [
    "commits for another's seat",
    'has moves only for the seats to act',
    withMoves((ctx, { move }) => delve.applyMove(ctx, { move, actor: ctx.state.seats[move.seat]?.player })),
    /takes a move from one who is not to act/,
  ],
])('fails a transcript engine that %s on "%s"', async (_, check, engine, message) => {
  expect(await failureOf(check, { engine })).toMatch(message)
})

it("names the instruction after which a run leaves the contract's preview", async () => {
  const { transcript: rules } = delve
  function openGroup(run, group, scope) {
    const step = rules.openGroup(run, group, scope)
    return (instruction, index) => {
      step(instruction, index)
      run.gold ^= 1
    }
  }
  const message = await failureOf('agrees', { engine: { ...delve, transcript: { ...rules, openGroup } } })
  expect(message).toMatch(/^The contract's preview of seat \d differs after instruction 0 of packet 0\./)
})

it('fails a contract that does not say that it has transcripts', async () => {
  const engine = { ...delve, descriptor: { ...delve.descriptor, rulesId: 'bones' } }
  expect(await failureOf('agrees', { engine, contract: bonesBytecode })).toMatch(/does not answer ERC-165/)
})
