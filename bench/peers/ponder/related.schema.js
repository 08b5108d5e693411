import { relations } from 'ponder'
import { contributions, lobbies } from './ponder.schema.js'

export * from './ponder.schema.js'

export const lobbyRelations = relations(lobbies, ({ many }) => ({ contributions: many(contributions) }))

export const contributionRelations = relations(contributions, ({ one }) => ({
  lobby: one(lobbies, { fields: [contributions.lobbyId], references: [lobbies.id] }),
}))
