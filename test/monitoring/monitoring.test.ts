import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { watches } from '../../workers/notify/watches.js'
import { dashboard, queries, readYaml, rules } from './readMonitoring.js'

// `.ci/run` has promtool run the YAML files here, and test/slow/monitoring.test.ts holds the queries to real metrics.
const alerts = rules.map(({ alert }) => alert)

describe('each alert', () => {
  it('has an entry in the runbook, with what to check and to do, and links to it', () => {
    const entries = readFileSync('docs/runbook.md', 'utf8').split('\n### ').slice(1)
    expect(entries.map((entry) => entry.split('\n')[0])).toEqual(alerts)
    for (const entry of entries) expect(entry).toMatch(/\*\*Check\*\*.*\*\*Do\*\*/s)
    const links = alerts.map((alert) => `docs/runbook.md#${alert.toLowerCase()}`)
    expect(rules.map(({ annotations }) => annotations.runbook)).toEqual(links)
    expect(alerts).toEqual(expect.arrayContaining(watches.map(({ alert }) => alert)))
  })

  it('is tested both where it fires and where it does not', () => {
    const cases = readdirSync('test/monitoring')
      .filter((name) => name.endsWith('.test.yml'))
      .flatMap((name) => readYaml(`test/monitoring/${name}`).tests)
      .flatMap((test) => test.alert_rule_test)
    for (const fires of [true, false]) {
      const tested = cases.filter((one) => one.exp_alerts.length > 0 === fires).map(({ alertname }) => alertname)
      expect(new Set(tested)).toEqual(new Set(alerts))
    }
  })
})

it('has a dashboard that takes its data source and its job from variables', () => {
  expect(dashboard.templating.list).toMatchObject([{ name: 'datasource', type: 'datasource' }, { name: 'job' }])
  const sources = dashboard.panels.filter(({ targets }) => targets).map(({ datasource }) => datasource.uid)
  expect([...new Set(sources)]).toEqual([expect.stringMatching(/^\$\{datasource\}$/)])
  expect(queries.filter((query) => !query.includes('job="$job"'))).toEqual([])
})
