import { accept, reject, type Verdict } from '../game/gameEngine.js'
import { printable } from '../printable.js'
import { canonicalLocale } from './canonicalLocale.js'
import { mediaLimits } from './mediaLimits.js'
import { rejectAll } from './rejectAll.js'
import { whyNotShowable } from './textSchemas.js'

/** `given` is its path as it was saved, and `path` in our spelling. `key` is its locale, or a picture's name. */
export type MediaFile = { given: string; path: string; kind: keyof typeof mediaLimits.bytes; key: string }

const kindsByFolder = new Map<string, MediaFile['kind']>([
  ['cover', 'cover'],
  ['icon', 'icon'],
  ['manual', 'manual'],
  ['manual/img', 'picture'],
])

/** What file managers, editors and archivers leave lying around. */
export const isLitter = (name: string): boolean =>
  /^(\.[^.].*|thumbs\.db|desktop\.ini|__macosx|.*~|icon\r)$/is.test(name)

/** One spelling of a picture's name, as some file systems ignore case and macOS splits accents off. */
export const pictureKey = (name: string): string => name.trim().toLowerCase().normalize('NFC')

const segmentsOf = (path: string): string[] => path.split(/[\\/]/).filter((segment) => segment !== '.')

function place(given: string, size: number): Verdict<MediaFile> {
  const segments = segmentsOf(given).map(pictureKey)
  const [name = '', folder] = [segments.at(-1), segments.slice(0, -1).join('/')]
  const [, stem = name, extension = ''] = /^(.*)\.(.*)$/s.exec(name) ?? []
  const kind = kindsByFolder.get(folder)
  const fault = whyNotShowable(given)
  if (fault) return reject(`its name ${fault}`)
  if (extension.startsWith('svg')) return reject('is SVG, which can carry scripts. Export it as PNG')
  if (!kind) return reject('is not in cover/, icon/, manual/ or manual/img/, and a bundle holds nothing else')
  if (kind === 'manual' && extension !== 'json') return reject('must end in .json. Pictures go in manual/img/')
  if (kind !== 'manual' && !/^(webp|png|jpe?g)$/.test(extension))
    return reject('must end in .webp, .png, .jpg or .jpeg')
  const limit = mediaLimits.bytes[kind]
  if (size > limit) return reject(`has ${size} bytes, and the limit for this ${kind} is ${limit} (${limit / 1024} KB)`)
  if (kind === 'picture') return accept({ given, kind, key: name, path: `${folder}/${name}` })
  const key = canonicalLocale(stem)
  if (!key) return reject(`must be named for a locale, as in en.${extension} or pt-BR.${extension}`)
  return accept({ given, kind, key, path: `${folder}/${key}.${extension}` })
}

/** All that names and sizes can tell, so that a reader can refuse a bundle before it opens a file. */
export function placeMediaFiles(sizes: ReadonlyMap<string, number>): Verdict<MediaFile[]> {
  const paths = [...sizes.keys()].filter((path) => !segmentsOf(path).some(isLitter)).sort()
  if (paths.length === 0) return reject('The bundle has no cover, icon or manual.')
  if (paths.length > mediaLimits.files) return reject(`The bundle has more than ${mediaLimits.files} files.`)

  const files: MediaFile[] = []
  const problems: string[] = []
  for (const given of paths) {
    const verdict = place(given, sizes.get(given) ?? 0)
    const twin = verdict.ok && files.find(({ kind, key }) => kind === verdict.value.kind && key === verdict.value.key)
    if (!verdict.ok) problems.push(`${printable(given, 200)}: ${verdict.reason}`)
    else if (twin) problems.push(`${given}: is the ${twin.kind} "${twin.key}", and so is ${twin.given}. Keep one`)
    else files.push(verdict.value)
  }

  const pictures = files.filter(({ kind }) => kind === 'picture').length
  if (pictures > mediaLimits.pictures)
    problems.push(`manual/img: has ${pictures} pictures, and the limit is ${mediaLimits.pictures}`)
  const bytes = files.reduce((sum, { given }) => sum + (sizes.get(given) ?? 0), 0)
  if (bytes > mediaLimits.bundleBytes)
    problems.push(`The bundle has ${bytes} bytes in all, and the limit is ${mediaLimits.bundleBytes} (4 MB)`)
  return problems.length > 0 ? rejectAll(problems) : accept(files)
}
