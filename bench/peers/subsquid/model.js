import { EntitySchema } from 'typeorm'
import { readModels } from '../readModels.js'

const transformer = { to: (value) => value?.toString(), from: (value) => (value === null ? null : BigInt(value)) }

const types = {
  bigint: { type: 'int8', transformer },
  integer: { type: 'int4' },
  numeric: { type: 'numeric', transformer },
  boolean: { type: 'bool' },
  text: { type: 'text' },
  'text[]': { type: 'text', array: true },
}

/** Subsquid keys each entity by one text `id`, so Potkeeper's key becomes a further index. */
function entity(name, { columns, key, indexes }) {
  const target = class {
    constructor(row) {
      Object.assign(this, row)
    }
  }
  Object.defineProperty(target, 'name', { value: name })
  const fields = columns.map(({ field, type, nullable }) => [field, { ...types[type], nullable }])
  return new EntitySchema({
    name,
    target,
    columns: { ...Object.fromEntries(fields), id: { type: 'varchar', primary: true } },
    indices: [
      ...(key.length > 1 ? [{ columns: key, unique: true }] : []),
      ...indexes.map((fields) => ({ columns: fields, unique: name === 'participants' })),
      ...(name === 'lobbies' ? [{ columns: ['phase', 'id'], where: 'held > 0' }] : []),
    ],
  })
}

export const entities = Object.fromEntries(Object.entries(readModels).map(([name, one]) => [name, entity(name, one)]))
