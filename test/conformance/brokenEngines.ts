import { accept, bones, padAddress, rps } from '../../engine/index.js'

const withOffering = (engine, change) => {
  const offerings = engine.descriptor.offerings.map((offering) => ({ ...offering, ...change }))
  return { descriptor: { ...engine.descriptor, offerings } }
}
const withCodec = (name, change) => ({ codecs: { ...bones.codecs, [name]: { ...bones.codecs[name], ...change } } })
const viewing = (more) => ({ view: (ctx, reader) => ({ ...bones.view(ctx, reader), ...more(ctx, reader) }) })
const beforeStart = (use) => ({
  start(ctx, call) {
    use(ctx)
    return bones.start(ctx, call)
  },
})
const mapVerdict = (verdict, change) => (verdict.ok ? accept({ ...verdict.value, ...change(verdict.value) }) : verdict)

let counter = 0

/** For each check, engines that fail it and no other: the fault, what it changes, and what the message must say. */
const faults = {
  'has a well-formed descriptor': [
    [
      'a malformed colour',
      withOffering(bones, { seatColours: ['ivory', 'ebony'].map((key) => ({ key, name: { en: key }, hex: key })) }),
      /offerings.*seatColours.*hex/,
    ],
    ['undo with no isUndo', withOffering(bones, { undo: true }), '"live" has undo, so the engine needs isUndo'],
  ],
  'opens, fills and starts a lobby of every offering': [
    [
      'an offering that it does not know again',
      { offeringOf: () => 'live' },
      /"leisurely".* 3600 s.*offeringOf names its config 'live'/,
    ],
    [
      'a clock that open refuses',
      { configure: (choice) => bones.configure({ ...choice, clockSeconds: choice.clockSeconds % 43_200 }) },
      /43200 s.*open refuses it: A turn of 0 s/,
    ],
    [
      'a seat count that it lacks',
      withOffering(bones, { seatCounts: [2, 3], seatColours: undefined }),
      /3 seats.*enter refuses a newcomer/,
    ],
  ],
  'keeps to its offerings': [
    [
      'an undo where none is offered',
      { isUndo: ({ column }) => column === 2 },
      /"\w+" has no undo.*plays \{ kind: 'PLACE', column: 2 \}/s,
    ],
    [
      'a SKIP under the policy FORFEIT',
      withOffering(bones, { timeoutPolicy: 'FORFEIT' }),
      /policy FORFEIT, which does not fit the wait/,
    ],
    [
      'waits under the policy NONE',
      withOffering(bones, { timeoutPolicy: 'NONE' }),
      /policy NONE, which does not fit the wait/,
    ],
    [
      'no SKIP under the policy SKIP',
      withOffering(rps, { timeoutPolicy: 'SKIP' }),
      /policy SKIP, which does not fit the wait/,
      rps,
    ],
  ],
  'is deterministic': [
    ['a counter', viewing(() => ({ serial: counter++ })), 'view gives two answers to the same arguments'],
    [
      'a use of key order',
      viewing(({ state }) => ({ first: Object.keys(state)[0] })),
      'view depends on the order of keys',
    ],
  ],
  'leaves its arguments as they were': [
    [
      'a write to the state',
      beforeStart((ctx) => Object.assign(ctx.state, { since: ctx.timestamp })),
      'start changes state.since in argument 1',
    ],
  ],
  'uses no clock and no random numbers': [
    ['Date.now', beforeStart(() => Date.now()), 'start calls Date.now()'],
    ['new Date', beforeStart(() => new Date()), 'start calls new Date()'],
    ['performance.now', beforeStart(() => performance.now()), 'start calls performance.now()'],
    ['Math.random', beforeStart(() => Math.random()), 'start calls Math.random()'],
    [
      'Web Crypto',
      beforeStart(() => crypto.getRandomValues(new Uint8Array(1))),
      'start calls crypto.getRandomValues()',
    ],
  ],
  'never throws, even on nonsense': [
    [
      "a throw for a stranger's move",
      {
        applyMove: (ctx, call) =>
          ctx.state.boards[ctx.state.players.indexOf(call.actor)].length && bones.applyMove(ctx, call),
      },
      /applyMove throws, given \{ actor: '\w+'.*Cannot read properties of undefined/,
    ],
    [
      'a throw for a seat that does not exist',
      viewing(({ state }, { seat }) => ({ own: state.boards[seat ?? 0].length })),
      /view throws, given \{ seat: (-1|2)/,
    ],
  ],
  'decodes what it encodes': [
    [
      'a config field that is lost',
      { configure: (choice) => ({ ...bones.configure(choice), variant: 'x' }) },
      /The config codec is given\n.*variant: 'x'/,
    ],
    [
      'a derived field in the state',
      { start: (ctx, call) => mapVerdict(bones.start(ctx, call), ({ state }) => ({ state: { ...state, total: 0 } })) },
      /The state codec is given\n.*total: 0/,
    ],
    [
      'a move that comes back changed',
      withCodec('move', { decode: (data) => ({ column: 0, ...bones.codecs.move.decode(data) }) }),
      "and gives back\n  { column: 0, kind: 'ROLL' }",
    ],
  ],
  'takes only steps that the hub would': [
    [
      'recipients before the end',
      { start: (ctx, call) => mapVerdict(bones.start(ctx, call), () => ({ recipients: [call.actor] })) },
      'does not resolve the lobby names recipients',
    ],
    [
      'a state of over 16 KB',
      withCodec('state', {
        encode: (state) => `${bones.codecs.state.encode(state)}${'00'.repeat(state.die === null ? 0 : 16_316)}`,
        decode: (data) => bones.codecs.state.decode(data.slice(0, 140)),
      }),
      'The state is 16385 bytes',
    ],
  ],
  'accepts its legal moves': [
    [
      'a full column among the legal moves',
      {
        legalMoves: (ctx, reader) =>
          bones
            .legalMoves(ctx, reader)
            .flatMap((move, at) =>
              move.kind === 'PLACE' && at === 0
                ? [0, 1, 2].map((column) => ({ kind: 'PLACE', column }))
                : move.kind === 'ROLL'
                  ? [move]
                  : [],
            ),
      },
      /applyMove refuses it: Column \d is full/,
    ],
  ],
  'has moves only for the seats to act': [
    [
      'moves for every reader',
      { legalMoves: (ctx) => bones.legalMoves(ctx, { seat: ctx.state.turn }) },
      /A spectator is not among the seats to act.*ROLL/,
    ],
    [
      'moves taken from anyone',
      { applyMove: (ctx, { move }) => bones.applyMove(ctx, { move, actor: ctx.state.players[ctx.state.turn] }) },
      'takes a move from one who is not to act',
    ],
  ],
  'plays a legal forced move on SKIP': [
    [
      'a forced move that is not legal',
      { forcedMove: () => ({ kind: 'ROLL' }) },
      "{ kind: 'ROLL' }, is not among its legal moves",
    ],
    [
      'a forced move that SKIP does not play',
      { forcedMove: (ctx, seat) => bones.legalMoves(ctx, { seat }).at(-1) },
      "SKIP does not play the forced move { kind: 'PLACE', column: 2 }",
    ],
  ],
  'keeps the deadlines that it states': [
    [
      'a wait that is a second early',
      { waits: (lobby) => bones.waits(lobby).map((wait) => ({ ...wait, forfeitAt: wait.forfeitAt - 1n })) },
      /waits opens this FORFEIT after \d+, and applyLiveness refuses it/,
    ],
    [
      'a wait that is a second late',
      { waits: (lobby) => bones.waits(lobby).map((wait) => ({ ...wait, dueAt: wait.dueAt + 1n })) },
      /this SKIP after \d+, and applyLiveness takes it in that very second/,
    ],
    [
      'a start that openings leaves out',
      { openings: (lobby) => ({ cancelAt: bones.openings(lobby).cancelAt }) },
      /openings gives no startAt, and a stranger's call at \d+ is accepted/,
    ],
    [
      'a cancel that opens later than stated',
      { canCancel: (ctx, call) => bones.canCancel({ ...ctx, timestamp: ctx.timestamp - 1n }, call) },
      /openings gives cancelAt (\d+), and a stranger's call at \1 is refused/,
    ],
  ],
  'shows views that are plain data and keep secrets': [
    [
      'a Set in a view',
      viewing(({ state }) => ({ seated: new Set(state.players) })),
      'is not plain data: view.seated is a Set',
    ],
    ['a secret that it remembers', rememberSecrets(), /holds the secret of seat \d, which it was not given/],
  ],
  'ranks players as it pays them': [
    [
      'the loser ranked first',
      { outcome: (ctx) => bones.outcome(ctx) && { ranking: bones.outcome(ctx).ranking.toReversed(), reason: 'X' } },
      /The ranking is \[ \[ '(\w+)' \], \[ '(\w+)' \] \], and the recipients are \[ '\2' \]/,
    ],
    [
      'no outcome',
      { outcome: () => undefined },
      /needs an outcome.*sends (RESIGN|FORFEIT).*Shrunk from \d+ calls to 6\./s,
    ],
    [
      'an outcome too soon',
      { outcome: (ctx) => bones.outcome(ctx) ?? { ranking: [], reason: 'X' } },
      'is not resolved, and has the outcome',
    ],
  ],
  'quotes claims that sum to the pot': [
    [
      'dust left behind',
      {
        quoteClaim: (ctx, claim) =>
          mapVerdict(bones.quoteClaim(ctx, claim), () => ({
            amount: bones.quoteClaim(ctx, { claimId: padAddress(ctx.state.players[1]) }).value.amount,
          })),
      },
      'The claims sum to 1960000000000000048, and the pot less the fee is 1960000000000000049',
    ],
    [
      'a second id for a share',
      { quoteClaim: (ctx, { claimId }) => bones.quoteClaim(ctx, { claimId: `0x00${claimId.slice(4)}` }) },
      /one more id is quoted \d+.*claims the id 0x01/s,
    ],
  ],
  'lets a stranger end any match': [
    [
      'no cancel without randomness',
      { canCancel: (ctx, call) => ctx.lobby.step === 0 && bones.canCancel(ctx, call), openings: undefined },
      /stranded if randomness never arrives.*4 .* starts\nAfter call 4/s,
    ],
    [
      'a cancel for the opener alone',
      {
        canCancel: (ctx, call) => (ctx.lobby.step > 0 || call.actor === ctx.lobby.opener) && bones.canCancel(ctx, call),
        openings: undefined,
      },
      /This lobby is stranded: .*After call 1 /s,
    ],
    [
      'timeouts that only restart the clock',
      {
        forcedMove: undefined,
        applyLiveness: (ctx, call) =>
          mapVerdict(bones.applyLiveness(ctx, call), () => ({
            state: { ...ctx.state, since: ctx.timestamp },
            phase: ctx.lobby.phase,
            recipients: [],
          })),
      },
      '2000 calls by a stranger do not end this match',
    ],
  ],
}

function rememberSecrets() {
  const secrets = new Map()
  return viewing(({ lobby }, { seat, secret }) => {
    if (secret && seat === 1) secrets.set(lobby.id, secret)
    return { debug: secrets.get(lobby.id) ?? null }
  })
}

export const brokenEngines = Object.entries(faults).flatMap(([check, engines]) =>
  engines.map(([fault, change, message, base = bones]) => [fault, check, { ...base, ...change }, message]),
)
