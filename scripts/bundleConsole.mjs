// Bundles console/ into dist/console. Every file but the page has its hash in its name, so a browser may keep it for good.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build } from 'esbuild'
import { licencesOf } from './bundle.mjs'

/** @param {string} root The folder that holds console/ and dist/. */
export async function bundleConsole(root) {
  const outdir = join(root, 'dist/console')
  rmSync(outdir, { recursive: true, force: true })
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['console/main.tsx', 'console/icon.svg'],
    entryNames: '[name]-[hash]',
    loader: { '.svg': 'copy' },
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    logLevel: 'error',
  })
  const outputs = Object.entries(metafile.outputs)
  const [script, { cssBundle }] = outputs.find(([, { entryPoint }]) => entryPoint === 'console/main.tsx')
  const [icon] = outputs.find(([path]) => path.endsWith('.svg'))
  const built = { 'main.js': script, 'main.css': cssBundle, 'icon.svg': icon }
  // Relative, so that a proxy may serve Potkeeper under a prefix.
  const page = readFileSync(join(root, 'console/index.html'), 'utf8').replace(
    /"\.\/(.+?)"/g,
    (_, name) => `"console/${basename(built[name])}"`,
  )
  writeFileSync(join(outdir, 'index.html'), page)
  const inputs = outputs.flatMap(([, output]) => Object.keys(output.inputs))
  writeFileSync(join(outdir, 'LICENSES.txt'), licencesOf(root, inputs).join('\n\n'))
}
