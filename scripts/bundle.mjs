// Joins the compiled command, and the libraries that every start loads, into a few files in dist/bin. Node takes over
// half a second to find and read their modules one by one.
import { readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

// Subsquid's packages are under the GPL, and stay separate.
const BUNDLED = /^(viem|zod|kysely|commander|prom-client|@noble)(\/|$)/

/** @type {(dist: string) => import('esbuild').Plugin} */
const leaveOtherPackages = (dist) => ({
  name: 'leave-other-packages',
  setup({ onResolve }) {
    onResolve({ filter: /^[^./#]/ }, ({ path, importer }) =>
      importer.startsWith(dist) && !BUNDLED.test(path) ? { external: true } : undefined,
    )
  },
})

/**
 * Importing `node:http` runs all its getters, and one of them takes a tenth of a second to load an HTTP client that we
 * do not use. Requiring it runs none.
 * @type {import('esbuild').Plugin}
 */
const requireHttp = {
  name: 'require-http',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:http$/ }, ({ path }) => ({ path, namespace: 'required' }))
    onLoad({ filter: /./, namespace: 'required' }, () => ({ contents: "module.exports = require('http')" }))
  },
}

/** @param {string} root @param {string[]} inputs */
export function licencesOf(root, inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [])
  return [...new Set(folders)].sort().map((path) => {
    const folder = join(root, path)
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one))
    return `== ${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`
  })
}

/** @param {string} root The folder that holds dist/. */
export async function bundle(root) {
  const outdir = join(root, 'dist/bin')
  rmSync(outdir, { recursive: true, force: true })
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { potkeeper: './dist/cli/main.js' },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    metafile: true,
    logLevel: 'error',
    // For the bundled libraries that are CommonJS.
    banner: {
      js: "import { createRequire as __require_ } from 'node:module'; const require = __require_(import.meta.url);",
    },
    plugins: [requireHttp, leaveOtherPackages(realpathSync(join(root, 'dist')))],
  })
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs))
  writeFileSync(join(outdir, 'LICENSES.txt'), licencesOf(root, inputs).join('\n\n'))
}
