export * from './formatGoldenMatch.js'
export * from './goldenMatch.js'
export * from './parseGoldenMatch.js'
export * from './replayGoldenMatch.js'
