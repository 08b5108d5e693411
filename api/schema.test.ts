import { readFileSync } from 'node:fs'
import { parse, visit } from 'graphql'
import { expect, it } from 'vitest'
import { packageFile } from '../db/packageFile.js'
import {
  callOffReasons,
  divergenceKinds,
  livenessTags,
  lobbyPhases,
  matchResults,
  settlementModes,
  tournamentStatuses,
  waitKinds,
} from '../engine/index.js'

const schema = parse(readFileSync(packageFile('schema.graphql'), 'utf8'))

it('describes every type, field, argument and enum value', () => {
  const undescribed: string[] = []
  visit(schema, {
    enter(node) {
      if ('description' in node && 'name' in node && !node.description) undescribed.push(node.name?.value ?? node.kind)
    },
  })
  expect(undescribed).toEqual([])
})

it.each([
  ['LobbyPhase', lobbyPhases.slice(1)],
  ['SettlementMode', settlementModes.slice(1)],
  ['WaitKind', [...waitKinds, 'UNKNOWN']],
  ['LivenessAction', Object.keys(livenessTags)],
  ['DivergenceKind', divergenceKinds],
  ['TournamentStatus', tournamentStatuses.slice(1)],
  ['CallOffReason', callOffReasons],
  ['MatchResult', matchResults],
])('has every %s of the engine', (name, values) => {
  const type = schema.definitions.find((node) => node.kind === 'EnumTypeDefinition' && node.name.value === name)
  expect(type).toMatchObject({ values: values.map((value) => ({ name: { value } })) })
})
