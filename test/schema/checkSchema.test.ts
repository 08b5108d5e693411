import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { findSchemaBreaks } from '../../scripts/findSchemaBreaks.mjs'

const released = readFileSync('test/schema/released.graphql', 'utf8')
const current = readFileSync('schema.graphql', 'utf8')

function planted(pattern, replacement) {
  expect(current).toMatch(pattern)
  return current.replace(pattern, replacement)
}

describe('the breaks in a schema', () => {
  it('are none in schema.graphql', () => {
    expect(findSchemaBreaks(released, current)).toEqual([])
  })

  it.each([
    [/feeBps: Int!/, 'feeRate: Int!', 'Lobby.feeBps was removed.'],
    [/feeBps: Int!/, 'feeBps: Int', 'Lobby.feeBps changed type from Int! to Int.'],
    [/\bpot: BigInt!/, 'pot: Float!', 'Lobby.pot changed type from BigInt! to Float!.'],
    [/^ {2}CANCELLED$/m, '  CALLED_OFF', 'CANCELLED was removed from enum type LobbyPhase.'],
    [/^ {2}catalogue:/m, '  catalogue(locale: String!):', 'A required arg locale on Query.catalogue was added.'],
    [/stuck: Boolean/, 'stuck: Boolean!', 'LobbyFilter.stuck changed type from Boolean to Boolean!.'],
    [/ \| CalloutBlock/, '', 'CalloutBlock was removed from union type ManualBlock.'],
    [/= ID_ASC/, '= ID_DESC', 'Query.lobbies(orderBy:) changed its default from "ID_ASC" to "ID_DESC".'],
    [/first: Int = 100/, 'first: Int', 'Query.lobbies(first:) changed its default from 100 to none.'],
    [/null view\." seat: Int/, '$& = 0', 'Lobby.view(seat:) changed its default from none to 0.'],
    [/stuck: Boolean/, '$& = false', 'LobbyFilter.stuck changed its default from none to false.'],
  ])('include %s as %j', (pattern, replacement, sentence) => {
    expect(findSchemaBreaks(released, planted(pattern, replacement))).toEqual([sentence])
  })

  it.each([
    [/feeBps: Int!/, '$& @deprecated feeRate: Float'],
    [/^ {2}catalogue:/m, '  catalogue(locale: String = "en"):'],
    [/problem: String/, '$&!'],
    [/\n/g, '\r\n'],
  ])('do not include %s as %j', (pattern, replacement) => {
    expect(findSchemaBreaks(released, planted(pattern, replacement))).toEqual([])
  })
})

it('releases a schema only while it has no break, in a folder with no git history', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'potkeeper-schema-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  writeFileSync(join(cwd, 'old'), released)
  function check(schema, ...flags) {
    writeFileSync(join(cwd, 'new'), schema)
    const args = [resolve('scripts/checkSchema.mjs'), ...flags, 'old', 'new']
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' })
    return { status, stderr, kept: readFileSync(join(cwd, 'old'), 'utf8') }
  }

  const [broken, grown] = [planted(/feeBps: Int!/, 'feeRate: Int!'), planted(/feeBps: Int!/, '$& feeRate: Int!')]
  const named = expect.stringContaining('Lobby.feeBps was removed.')
  expect(check(broken)).toEqual({ status: 1, stderr: named, kept: released })
  expect(check(broken, '--release')).toEqual({ status: 1, stderr: named, kept: released })
  expect(check('type {', '--release')).toEqual({ status: 2, stderr: expect.stringContaining('Syntax'), kept: released })
  expect(check(grown)).toEqual({ status: 0, stderr: '', kept: released })
  expect(check(grown, '--release')).toEqual({ status: 0, stderr: '', kept: grown })
})
