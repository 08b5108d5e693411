import { migrate as applyMigrations } from '../../db/migrate.js'
import { findDatabase } from '../openDatabase.js'
import type { Context } from '../runCommand.js'

export async function migrate(context: Context, { json }: { json?: boolean }): Promise<void> {
  const { db } = await findDatabase(context, { create: true })
  const applied = await applyMigrations(db)
  const summary = applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.'
  console.log(json ? JSON.stringify({ applied }) : summary)
}
