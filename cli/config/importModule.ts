import { packageFile } from '../../db/packageFile.js'
import { SetupError } from '../../engine/setupError.js'
import { explainLoadError } from './explainLoadError.js'

/** A user's TypeScript or JavaScript module. `name` is what an error calls it. */
export async function importModule(path: string, name: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti')
  // The aliases give the file this very copy of the package, wherever it lies.
  const engine = packageFile('dist/engine/index.js')
  const alias = {
    'potkeeper/engine': engine,
    'potkeeper-engine': engine,
    potkeeper: packageFile('dist/cli/defineConfig.js'),
  }
  try {
    return await createJiti(import.meta.url, { alias, fsCache: false, interopDefault: false }).import(path)
  } catch (error) {
    throw new SetupError(`${name} cannot be loaded: ${explainLoadError(error, path)}`)
  }
}
