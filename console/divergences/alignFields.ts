/** One field of both sides, as JSON text. A side that lacks the field has `undefined`. */
export type AlignedField = { path: string; engine: string | undefined; chain: string | undefined; differs: boolean }

const isBranch = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null
const fieldOf = (value: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(value, key) ? value[key] : undefined

/** Two JSON values, field by field. Paths are those of the API's `diff`, such as `boards.1.0.2`. */
export function alignFields(engine: unknown, chain: unknown, path: readonly string[] = []): AlignedField[] {
  if (isBranch(engine) && isBranch(chain) && Array.isArray(engine) === Array.isArray(chain)) {
    const keys = [...new Set([...Object.keys(engine), ...Object.keys(chain)])]
    if (keys.length > 0)
      return keys.flatMap((key) => alignFields(fieldOf(engine, key), fieldOf(chain, key), [...path, key]))
  }
  const texts = { engine: JSON.stringify(engine), chain: JSON.stringify(chain) }
  return [{ path: path.join('.'), ...texts, differs: texts.engine !== texts.chain }]
}
