import { readFileSync } from 'node:fs'
import { parse } from 'yaml'

export const readYaml = (path) => parse(readFileSync(path, 'utf8'))

export const rules = readYaml('monitoring/alerts.yml').groups.flatMap((group) => group.rules)
export const dashboard = JSON.parse(readFileSync('monitoring/dashboard.json', 'utf8'))
export const queries = dashboard.panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr))
