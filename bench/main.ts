import { cpus } from 'node:os'
import { Argument, Command, InvalidArgumentError } from 'commander'
import { apiPartNames, benchApi } from './api/benchApi.js'
import { benchDeck } from './deck/benchDeck.js'
import { benchKeeper, partNames } from './keeper/benchKeeper.js'
import { benchReplay } from './replay/benchReplay.js'
import { createResults } from './results.js'
import { benchSync, caseNames, peerNames } from './sync/benchSync.js'
import { benchTranscripts } from './transcripts/benchTranscripts.js'

const someOf =
  (names: readonly string[]) =>
  (text: string): string[] => {
    const chosen = text.toLowerCase().split(/[\s,]+/)
    if (chosen.some((name) => !names.includes(name))) throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`)
    return chosen
  }

const multipleOf =
  (unit: number) =>
  (text: string): number => {
    if (Number(text) > 0 && Number(text) % unit === 0) return Number(text)
    throw new InvalidArgumentError(`It must be a positive multiple of ${unit}.`)
  }

const program = new Command('npm run bench --')
  .addArgument(new Argument('<name>').choices(['sync', 'replay', 'transcripts', 'deck', 'keeper', 'api']))
  .option('--cases <cases>', 'sync: which cases to run', someOf(caseNames), [...caseNames])
  .option('--only <peers>', 'sync, api: which peers to run beside Potkeeper', someOf([...peerNames, 'potkeeper']), [
    ...peerNames,
  ])
  .option(
    '--events <count>',
    'sync: the size of the dense case, which the others follow (default: 100000); replay: of the recording (20000)',
    multipleOf(1000),
  )
  .option('--transcripts <count>', 'transcripts: how many to run', multipleOf(100), 300)
  .option('--runs <count>', 'runs of each quick contestant, whose median counts', multipleOf(1), 3)
  .option('--parts <parts>', 'keeper, api: which parts to run (default: all)', someOf([...partNames, ...apiPartNames]))
  .option('--small', 'keeper, api: at about a tenth of the size, to see that it works', false)
  .option('--json', 'end with the figures, as one line of JSON')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()

// Exiting runs the handlers that end the contestants.
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => process.exit(1))

const { cases, only, events, transcripts, runs, small, json } = program.opts()
const ownParts: readonly string[] = program.args[0] === 'api' ? apiPartNames : partNames
const parts: string[] = program.opts().parts ?? ownParts
if (parts.some((part) => !ownParts.includes(part))) program.error(`error: choose --parts from ${ownParts.join(', ')}.`)
const machine = { serverUrl: process.env.BENCH_DATABASE_URL ?? '', node: process.env.BENCH_NODE ?? process.execPath }
const results = createResults()
console.log(`${cpus().length} cores of ${cpus()[0]?.model}`)
if (program.args[0] === 'replay') await benchReplay({ events: events ?? 20_000, runs }, results)
else if (program.args[0] === 'transcripts') await benchTranscripts({ transcripts, runs }, results)
else if (program.args[0] === 'deck') await benchDeck({ runs }, results)
else if (program.args[0] === 'keeper') await benchKeeper({ parts, isSmall: small }, results)
else if (program.args[0] === 'api') await benchApi(machine, { parts, only, runs, isSmall: small }, results)
else await benchSync(machine, { cases, only, events: events ?? 100_000, runs }, results)
results.table(
  'figures',
  Object.entries(results.figures).map(([figure, value]) => ({ figure, value })),
)
if (json) console.log(JSON.stringify({ figures: results.figures }))
