import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, relative, sep } from 'node:path'
import { checkMedia, type MediaBundle, mediaLimits, type Verdict } from '../engine/index.js'
import { isLitter, placeMediaFiles } from '../engine/media/placeMediaFiles.js'
import { describeError, printable } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

/** `manual/img/` is the deepest folder of a bundle. Stopping there also ends a loop of links. */
const MAX_DEPTH = 2

const causes: Record<string, string> = {
  ENOENT: 'does not exist, or is a link to nothing',
  ENOTDIR: 'is not a folder',
  EACCES: 'may not be read by this user',
  ELOOP: 'is a link that leads back to itself',
}

/**
 * Reads and checks the media bundle in a folder. No file is opened unless every name and size is right, and no link
 * is followed out of the folder. Throws a `SetupError` that has a line for each fault.
 *
 * @example
 * const { covers, manuals } = readMedia('media')
 */
export function readMedia(folder: string): MediaBundle {
  function refuse(reason: string): never {
    throw new SetupError([`The media in ${folder} is wrong:`, ...reason.split('\n')].join('\n  '))
  }
  const refuseFile = (path: string, cause: string): never => refuse(`${printable(path, 200) || folder}: ${cause}.`)
  const unwrap = <Value>(verdict: Verdict<Value>): Value => (verdict.ok ? verdict.value : refuse(verdict.reason))

  function attempt<Result>(path: string, read: (file: string) => Result): Result {
    try {
      return read(join(folder, path))
    } catch (error) {
      const cause = causes[(error as NodeJS.ErrnoException).code ?? '']
      return refuseFile(path, cause ?? `cannot be read: ${describeError(error)}`)
    }
  }

  const root = attempt('', (file) => realpathSync(file))
  const sizes = new Map<string, number>()

  function list(segments: string[]): void {
    for (const name of attempt(segments.join('/'), (file) => readdirSync(file))) {
      if (isLitter(name) || sizes.size > mediaLimits.files) continue
      const path = [...segments, name].join('/')
      const fromRoot = attempt(path, (file) => relative(root, realpathSync(file)))
      if (fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot))
        refuseFile(path, 'is a link that leads out of the folder. Copy the file in')
      const stats = attempt(path, (file) => statSync(file))
      if (stats.isFile()) sizes.set(path, stats.size)
      else if (stats.isDirectory() && segments.length < MAX_DEPTH) list([...segments, name])
      else refuseFile(path, 'must be a plain file')
    }
  }

  list([])
  const paths = unwrap(placeMediaFiles(sizes)).map(({ given }) => given)
  return unwrap(checkMedia(new Map(paths.map((path) => [path, attempt(path, (file) => readFileSync(file))]))))
}
