import { accept, reject, type Verdict } from '../game/gameEngine.js'
import { identifyImage } from './identifyImage.js'
import { listProblems } from './listProblems.js'
import { manualSchema } from './manualSchema.js'
import type { MediaBundle, MediaImage } from './mediaBundle.js'
import { mediaLimits } from './mediaLimits.js'
import { parseJsonFile } from './parseJsonFile.js'
import { placeMediaFiles } from './placeMediaFiles.js'
import { rejectAll } from './rejectAll.js'

function checkImage(path: string, bytes: Uint8Array): Verdict<MediaImage> {
  const image = identifyImage(bytes)
  if (!image.ok) return image
  const { type, width, height } = image.value
  const extension = type.replace('image/', '.')
  if (!path.replace(/\.jpg$/, '.jpeg').endsWith(extension)) return reject(`holds ${type}. Rename it to ${extension}`)
  if (Math.max(width, height) > mediaLimits.pixels)
    return reject(`is ${width} × ${height} pixels, and the limit is ${mediaLimits.pixels} each way`)
  return accept({ path, type, width, height, bytes })
}

/**
 * Checks a game's media, given by path inside the bundle. One fault refuses it all, and the rejection has a line for
 * each: the file, the place in it, and the cause.
 *
 * @example
 * checkMedia(new Map([['icon/en.png', bytes]])) // { ok: true, value: { icons: { en: { type: 'image/png', … } }, … } }
 */
export function checkMedia(files: ReadonlyMap<string, Uint8Array>): Verdict<MediaBundle> {
  const placed = placeMediaFiles(new Map(Array.from(files, ([path, bytes]) => [path, bytes.length])))
  if (!placed.ok) return placed
  const pictures = new Set(placed.value.flatMap(({ kind, key }) => (kind === 'picture' ? key : [])))

  const bundle: MediaBundle = { covers: {}, icons: {}, manuals: {}, pictures: {} }
  const problems = placed.value.flatMap(({ given, path, kind, key }) => {
    const bytes = files.get(given) ?? new Uint8Array()
    if (kind !== 'manual') {
      const image = checkImage(path, bytes)
      if (image.ok) bundle[`${kind}s`][key] = image.value
      return image.ok ? [] : `${given}: ${image.reason}`
    }
    const json = parseJsonFile(bytes)
    if (!json.ok) return `${given}, ${json.reason}`
    const { data, problems } = listProblems(manualSchema(pictures), json.value, 'the top level')
    if (data) bundle.manuals[key] = data
    return problems.map((problem) => `${given}, at ${problem}`)
  })
  return problems.length > 0 ? rejectAll(problems) : accept(bundle)
}
