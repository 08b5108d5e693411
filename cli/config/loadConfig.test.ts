import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { builtInEngines } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { defaultPolicy } from '../../workers/duty.js'
import { loadConfig } from './loadConfig.js'

function load(source) {
  const folder = mkdtempSync(join(tmpdir(), 'potkeeper-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  if (source !== undefined) writeFileSync(join(folder, 'potkeeper.config.ts'), source)
  return loadConfig(folder)
}

const withEngines = (engines) => `
  import { defineConfig } from 'potkeeper'
  import { bones } from 'potkeeper/engine'
  const like = (rulesId: string) => ({ ...bones, descriptor: { ...bones.descriptor, rulesId, build: 'mine' } })
  export default defineConfig({ engines: [${engines}], keeper: { maxSkips: 4 } })`

describe('loadConfig', () => {
  it('gives the built-in engines and the default policy where there is no file', async () => {
    expect(await load()).toEqual({ engines: builtInEngines, policy: defaultPolicy, games: [], adapter: undefined })
  })

  it('loads a file that imports the package, in a folder where it is not installed', async () => {
    const { engines, policy } = await load(withEngines("like('dominoes')"))
    expect(engines).toMatchObject([{ descriptor: { rulesId: 'dominoes' } }, ...builtInEngines])
    expect(policy).toEqual({ ...defaultPolicy, maxSkips: 4 })
  })

  it("lets the user's engine replace a built-in one", async () => {
    const { engines } = await load(withEngines("like('bones')"))
    const forBones = engines.filter(({ descriptor }) => descriptor.rulesId === 'bones')
    expect(forBones).toMatchObject([{ descriptor: { build: 'mine' } }])
  })

  it.each([
    ['a syntax error', 'export default {', /^potkeeper.config.ts cannot be loaded: /],
    ['a throw', 'throw new Error("No.")', /cannot be loaded: No\.$/],
    ['no default export', 'export const config = {}', /has no default export/],
    ['a default export that was forgotten', 'const config = { keeper: { maxSkips: 4 } }', /has no default export/],
    ['a misspelt key', 'export default { keeper: { maxSkip: 4 } }', /keeper: .*"maxSkip"/],
    ['two bad values', 'export default { engines: 1, keeper: { maxSkips: -1 } }'../../engines: .*\n {2}keeper.maxSkips: /],
    ['half an engine', 'export default { engines: [{}] }'../../engines.0.applyMove: must be a function/],
    ['two engines for one game', withEngines("like('go'), like('go')"), /two engines for go version 1/],
  ])('refuses %s', async (_, source, message) => {
    const loading = load(source)
    await expect(loading).rejects.toThrow(message)
    await expect(loading).rejects.toThrow(SetupError)
  })
})
