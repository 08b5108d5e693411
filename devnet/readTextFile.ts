import { readFileSync } from 'node:fs'

/** A file that a person wrote. Windows PowerShell saves UTF-16, with a byte order mark. */
export function readTextFile(path: string): string {
  const bytes = readFileSync(path)
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
  return new TextDecoder(encoding).decode(bytes)
}
