import { encodeAbiParameters, keccak256, maxUint256, pad, parseAbiParameters, toHex, zeroAddress, zeroHash } from 'viem'
import { describe, expect, it } from 'vitest'
import { padAddress } from '../../padAddress.js'
import { lobbyPhases } from '../../phases.js'
import { rps } from './rps.js'
import { rpsCommitment } from './rpsCommitment.js'

const [alice, bob, opener, stranger, hub] = [1, 2, 3, 4, 5].map((n) => toHex(n, { size: 20 }))
const secrets = [pad('0xa1'), pad('0xb0')]
const [rock, paper, scissors] = [0, 1, 2]
const config = { requiredStake: 75n, windowSeconds: 10, winsNeeded: 2 }
const rejected = (reason) => ({ ok: false, reason: expect.stringContaining(reason) })
const opened = rps.open({ config, timestamp: 100n }, { opener }).value.state

/** By default the first round began at 100, and nobody has committed. */
const at = (timestamp, { phase = 'WAITING_PLAYER_ACTION', ...state } = {}) => ({
  chainId: 1,
  hub,
  timestamp,
  config,
  lobby: { id: 7n, phase, opener, pot: 150n, feeBps: 200 },
  state: { ...opened, players: [alice, bob], round: 1, ...state },
})
const later = (ctx, timestamp) => ({ ...ctx, timestamp })
const next = (ctx, { value: { phase, state, recipients } }) => ({
  ...at(ctx.timestamp, { ...state, phase }),
  recipients,
})
const legal = (ctx, seat) => rps.legalMoves(ctx, { seat, secret: secrets[seat] })
const move = (ctx, seat, chosen) => rps.applyMove(ctx, { actor: [alice, bob][seat], move: chosen })
const play = (ctx, seat, index = 0) => next(ctx, move(ctx, seat, legal(ctx, seat)[index]))
const commitBoth = (ctx, [first, second]) => play(play(ctx, 0, first), 1, second)
const playRound = (ctx, picks) => play(play(commitBoth(ctx, picks), 1), 0)
const liveness = (ctx, action, actor = stranger, subject = zeroHash) =>
  rps.applyLiveness(ctx, { action, subject, actor })
const waits = (ctx) => rps.waits({ ...ctx, phase: ctx.lobby.phase })
const claims = (ctx) => [alice, bob].map((one) => rps.quoteClaim(ctx, { claimId: padAddress(one) }).value?.amount)

describe('before the match', () => {
  const unstarted = (players, now = 105n) => at(now, { phase: 'WAITING_FOR_PLAYERS', round: 0, players })

  it.each([
    [{ requiredStake: 0n, windowSeconds: 5, winsNeeded: 1 }, true],
    [{ requiredStake: maxUint256 / 2n, winsNeeded: 9 }, true],
    [{ requiredStake: maxUint256 / 2n + 1n }, false],
    [{ windowSeconds: 4 }, false],
    [{ winsNeeded: 0 }, false],
    [{ winsNeeded: 10 }, false],
  ])('answers an opening with %o with %s', (change, ok) => {
    expect(rps.open({ config: { ...config, ...change }, timestamp: 100n }, { opener }).ok).toBe(ok)
  })

  it('seats two players, and goes straight to the first round', () => {
    expect(rps.enter(unstarted([alice, null]), { entrant: bob, stake: 75n }).value).toEqual({
      positionId: pad('0x01'),
      state: unstarted([alice, bob]).state,
    })
    expect(rps.start(unstarted([alice, null]), { actor: alice })).toEqual(rejected('still empty'))
    expect(rps.start(unstarted([alice, bob]), { actor: stranger }).value).toEqual({
      phase: 'WAITING_PLAYER_ACTION',
      recipients: [],
      state: at(105n, { since: 105n }).state,
    })
  })

  it('may be cancelled by the opener, and by anyone after a day, but never once started', () => {
    const may = (ctx, actor) => rps.canCancel(ctx, { actor })
    expect(may(unstarted([alice, bob]), opener)).toBe(true)
    expect([86_499n, 86_500n].map((now) => may(unstarted([alice, bob], now), alice))).toEqual([false, true])
    expect(may(at(999_999n), opener)).toBe(false)
    expect(rps.openings(unstarted([alice, bob]))).toEqual({ startAt: 100n, cancelAt: 86_500n })
    expect(rps.openings(at(105n))).toEqual({})
  })
})

describe('a round', () => {
  it.each([
    [rock, scissors, [1, 0]],
    [scissors, paper, [1, 0]],
    [paper, rock, [1, 0]],
    [scissors, rock, [0, 1]],
    [paper, scissors, [0, 1]],
    [rock, paper, [0, 1]],
    [paper, paper, [0, 0]],
  ])('of pick %i against %i scores %j, and clears the table', (first, second, wins) => {
    const lastPicks = [first, second].map((pick) => ['ROCK', 'PAPER', 'SCISSORS'][pick])
    expect(playRound(at(105n), [first, second]).state).toEqual(at(0n, { since: 105n, round: 2, wins, lastPicks }).state)
  })

  it("restarts the clock only at a stage's second move", () => {
    let ctx = at(100n)
    const since = [1, 0, 0, 1].map((seat) => {
      ctx = play(later(ctx, ctx.timestamp + 1n), seat)
      return ctx.state.since
    })
    expect(since).toEqual([100n, 102n, 102n, 104n])
  })

  it('takes a move in the last second of the window, and never later', () => {
    const [commit] = legal(at(100n), 0)
    expect(move(at(110n), 0, commit).ok).toBe(true)
    expect(move(at(111n), 0, commit)).toEqual(rejected('closed at 110'))
    expect([110n, 111n].map((now) => rps.seatsToAct(at(now)))).toEqual([[0, 1], []])
    expect(legal(at(111n), 0)).toEqual([])
  })

  it('refuses a stranger, a zero commitment, a second commit and an early reveal', () => {
    const [commit] = legal(at(105n), 0)
    const half = play(at(105n), 0)
    expect(rps.applyMove(at(105n), { actor: stranger, move: commit })).toEqual(rejected('has no seat'))
    expect(move(at(105n), 0, { kind: 'COMMIT', commitment: zeroHash })).toEqual(rejected('cannot be zero'))
    expect(move(half, 0, commit)).toEqual(rejected('already'))
    expect(move(half, 0, legal(play(half, 1), 0)[0])).toEqual(rejected('takes a COMMIT'))
  })

  it('refuses a reveal of another pick, and the reveal of a copied commitment', () => {
    const half = play(at(105n), 0, rock)
    const copied = next(half, move(half, 1, { kind: 'COMMIT', commitment: half.state.commitments[0] }))
    const [reveal] = legal(copied, 0)
    expect(move(copied, 0, { ...reveal, pick: 'PAPER' })).toEqual(rejected('do not open'))
    expect(move(play(copied, 0), 1, reveal)).toEqual(rejected('do not open'))
  })

  it('hashes a commitment as the contract is specified to', () => {
    const types = parseAbiParameters('address, uint256, uint8, address, uint8, bytes32')
    expect(rpsCommitment({ hub, lobbyId: 7n, round: 2, player: bob }, 'SCISSORS', secrets[0])).toBe(
      keccak256(encodeAbiParameters(types, [hub, 7n, 2, bob, 3, secrets[0]])),
    )
  })

  it.each(lobbyPhases.filter((phase) => phase !== 'WAITING_PLAYER_ACTION'))('is not played in %s', (phase) => {
    const ctx = at(105n, { phase })
    expect([waits(ctx), legal(ctx, 0), rps.seatsToAct(ctx)]).toEqual([[], [], []])
    expect(move(ctx, 0, legal(at(105n), 0)[0])).toEqual(rejected(phase))
    expect(liveness(ctx, 'RESIGN', alice)).toEqual(rejected(phase))
  })
})

describe('a secret', () => {
  const committed = commitBoth(at(105n), [paper, scissors])
  const picksFor = (reader, ctx = committed) => rps.view(ctx, reader).seats.map(({ pick }) => pick)

  it('is needed to list a move', () => {
    expect(legal(at(105n), 0)).toHaveLength(3)
    expect(legal(committed, 0)).toMatchObject([{ kind: 'REVEAL', pick: 'PAPER' }])
    for (const seat of [null, -1, 2]) expect(rps.legalMoves(at(105n), { seat, secret: secrets[0] })).toEqual([])
    expect(rps.legalMoves(at(105n), { seat: 0 })).toEqual([])
    expect(rps.legalMoves(committed, { seat: 0, secret: secrets[1] })).toEqual([])
  })

  it('shows a committed pick to its owner alone, until it is revealed', () => {
    expect(picksFor({ seat: 0, secret: secrets[0] })).toEqual(['PAPER', null])
    expect(picksFor({ seat: 1, secret: secrets[1] })).toEqual([null, 'SCISSORS'])
    for (const reader of [{ seat: null }, { seat: 0 }, { seat: 0, secret: secrets[1] }]) {
      expect(picksFor(reader)).toEqual([null, null])
    }
    expect(picksFor({ seat: null }, play(committed, 1))).toEqual([null, 'SCISSORS'])
  })

  it('gives another salt in every round, lobby, hub, chain and seat', () => {
    const saltIn = (ctx, seat = 0) => {
      const reader = { seat, secret: secrets[0] }
      const [{ commitment }] = rps.legalMoves(ctx, reader)
      return rps.legalMoves({ ...ctx, state: { ...ctx.state, commitments: [commitment, commitment] } }, reader)[0].salt
    }
    const ctx = at(105n)
    const others = [{ hub: stranger }, { chainId: 2 }, { lobby: { ...ctx.lobby, id: 8n } }, at(105n, { round: 2 })]
    const salts = [secrets[0], saltIn(ctx), saltIn(ctx, 1), ...others.map((other) => saltIn({ ...ctx, ...other }))]
    expect(new Set(salts).size).toBe(7)
  })

  it('is refused if it is short enough to guess, without being quoted', () => {
    expect(() => rps.legalMoves(at(105n), { seat: 0, secret: '0x1234' })).toThrow(/^A secret is 32 random bytes[^3]*$/)
  })
})

describe('liveness', () => {
  const wait = (kind, actor, forfeitAt) => ({ kind, actor, subject: padAddress(actor), dueAt: 0n, forfeitAt })
  const advance = (n) => ({
    kind: 'TIMED_ADVANCE',
    actor: zeroAddress,
    subject: toHex(n, { size: 32 }),
    dueAt: 110n,
    forfeitAt: 0n,
  })

  it('waits for each player who owes a move, and says so in the view', () => {
    const fresh = at(100n, { round: 3 })
    const committed = commitBoth(fresh, [rock, rock])
    expect(waits(fresh)).toEqual([wait('PLAYER_ACTION', alice, 0n), wait('PLAYER_ACTION', bob, 0n), advance(5)])
    expect(waits(play(fresh, 0))).toEqual([wait('PLAYER_ACTION', bob, 110n)])
    expect(waits(committed)).toEqual([wait('PLAYER_REVEAL', alice, 0n), wait('PLAYER_REVEAL', bob, 0n), advance(6)])
    expect(waits(play(committed, 1))).toEqual([wait('PLAYER_REVEAL', alice, 110n)])
    expect(rps.view(play(committed, 1), { seat: null })).toMatchObject({
      stage: 'REVEAL',
      deadline: 110n,
      seats: [{ owes: 'REVEAL' }, { owes: null }],
    })
  })

  it('forfeits the one silent player, whatever the score', () => {
    const ctx = later(play(at(105n, { wins: [0, 1] }), 0), 111n)
    expect(liveness(later(ctx, 110n), 'FORFEIT').ok).toBe(false)
    expect(liveness(ctx, 'FORFEIT', stranger, padAddress(alice)).ok).toBe(false)
    expect(['SKIP', 'ADVANCE'].map((action) => liveness(ctx, action).ok)).toEqual([false, false])
    const ended = next(ctx, liveness(ctx, 'FORFEIT'))
    expect(ended).toMatchObject({ recipients: [alice], state: { ...ctx.state, since: 111n, quitter: 1 } })
    expect(rps.outcome(ended)).toEqual({ ranking: [[alice], [bob]], reason: 'QUIT' })
    expect(claims(ended)).toEqual([undefined, undefined])
  })

  it('ends in a no-contest, claimed in halves, when both are silent', () => {
    const ctx = at(111n, { wins: [0, 1] })
    expect(liveness(later(ctx, 110n), 'ADVANCE').ok).toBe(false)
    expect(['SKIP', 'FORFEIT'].map((action) => liveness(ctx, action).ok)).toEqual([false, false])
    const ended = next(ctx, liveness(ctx, 'ADVANCE'))
    expect(ended).toMatchObject({ recipients: [alice, bob], state: { since: 111n, abandoned: true } })
    expect(rps.outcome(ended)).toEqual({ ranking: [[alice, bob]], reason: 'NO_CONTEST' })
    expect(claims(ended)).toEqual([74n, 73n])
  })

  it('lets a player resign, even past the deadline', () => {
    expect(liveness(at(999n), 'RESIGN', alice).value).toMatchObject({ phase: 'RESOLVED', recipients: [bob] })
    expect(liveness(at(999n), 'RESIGN', stranger)).toEqual(rejected('has no seat'))
  })
})

describe('the end', () => {
  it.each([
    [{ round: 4, wins: [1, 1] }, [rock, paper], [bob], 'WINS_REACHED'],
    [{ round: 10, wins: [1, 0] }, [rock, rock], [alice], 'LAST_ROUND'],
    [{ round: 10, wins: [1, 0] }, [rock, paper], [alice, bob], 'LAST_ROUND'],
  ])('from %j with picks %j pays %j, and keeps the round', (state, picks, recipients, reason) => {
    const ended = playRound(at(105n, state), picks)
    expect(ended).toMatchObject({ recipients, state: { round: state.round, commitments: [null, null] } })
    expect(rps.outcome(ended).reason).toBe(reason)
    expect(claims(ended)).toEqual(recipients.length === 2 ? [74n, 73n] : [undefined, undefined])
  })

  it('has not come before the last round', () => {
    const ctx = playRound(at(105n, { round: 9 }), [rock, rock])
    expect([ctx.state.round, rps.outcome(ctx), claims(ctx)]).toEqual([10, undefined, [undefined, undefined]])
  })
})
