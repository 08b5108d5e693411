import {
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  isObjectType,
  Kind,
  separateOperations,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from 'graphql'
import type { Address, Hex } from 'viem'
import type { LobbyFilter, LobbyPhase, ReplayDivergenceFilter } from '../generated/resolvers.js'
import { checkShape, type Selected } from '../limits/checkShape.js'
import { phasesOf } from '../lists/lobbies/lobbyConditions.js'
import type { Operation } from '../operations/createPrepare.js'
import { refusal } from '../refusal.js'
import { type Reach, reachesPlayers, readReach } from './readReach.js'

export type Subject = 'lobby' | 'lobbies' | 'player' | 'tournament' | 'replayDivergences' | 'transaction' | 'status'

/** What a lobby must be like for its changes to matter. A pot can be anything at some time, so it is no part of it. */
export type Scope = Pick<LobbyFilter, 'game' | 'token' | 'opener' | 'key' | 'openedFrom' | 'openedTo'> & {
  lobbyId?: bigint | null
  /** The subject, if that is a tournament. */
  tournamentId?: bigint
  /** Each of them has a part in it. */
  accounts: Address[]
  phases?: LobbyPhase[]
}

/** What an operation follows. */
export type Watch = {
  /** The same for operations that give the same updates. */
  key: string
  subject: Subject
  scope: Scope
  reach: Reach | undefined
  /** It shows the lobbies, or sums of them, of other accounts than its subject. */
  reachesPlayers: boolean
  /** Of the selected fields, and of their filters' conditions. */
  names: ReadonlySet<string>
  /** The response keys of the fields that are about an update, and no part of its value. */
  labels: ReadonlySet<string>
  filter: ReplayDivergenceFilter
  hash: Hex | undefined
  resume: string | undefined
}

type Args = {
  id?: bigint
  address?: Address
  hash?: Hex
  where?: (LobbyFilter & ReplayDivergenceFilter) | null
  resume?: string | null
}

type Selection = { roots: FieldNode[]; names: Set<string>; labels: Set<string>; variables: string[] }

const LABELS = ['cause', 'reorged', 'resume']

const responseKey = ({ alias, name }: FieldNode): string => (alias ?? name).value

function readSelection(schema: GraphQLSchema, { document, node, variables }: Operation): Selection {
  const selection: Selection = { roots: [], names: new Set(), labels: new Set(), variables: [] }
  const types = new TypeInfo(schema)
  const visitor = visitWithTypeInfo(types, {
    VariableDefinition: () => false,
    Variable: ({ name }) => void selection.variables.push(name.value),
    Field(field) {
      const [parent = '', name] = [types.getParentType()?.name, field.name.value]
      if (parent === 'Subscription') selection.roots.push(field)
      else if (parent.endsWith('Update') && LABELS.includes(name)) selection.labels.add(responseKey(field))
      else selection.names.add(name).add(`${parent}.${name}`)
      const definition = types.getFieldDef()
      const { where }: Args = definition ? getArgumentValues(definition, field, variables) : {}
      for (const [condition, value] of Object.entries(where ?? {})) if (value !== null) selection.names.add(condition)
    },
  })
  visit(separateOperations(document)[node.name?.value ?? ''] ?? document, visitor)
  return selection
}

/** The fields, as `Player.field`, of any account but a `player` subscription's own. A fragment may serve for both. */
function fieldsOfOthers(fields: Selected[], parent: GraphQLNamedType | null | undefined, isOwn = false): string[] {
  if (!isObjectType(parent)) return []
  return fields.flatMap(({ node: { name }, children }) => [
    ...(parent.name === 'Player' && !isOwn ? [`Player.${name.value}`] : []),
    ...fieldsOfOthers(children, getNamedType(parent.getFields()[name.value]?.type), parent.name === 'PlayerUpdate'),
  ])
}

function scopeOf(subject: Subject, { id, address, where }: Args): Scope {
  if (subject === 'tournament' && id !== undefined) return { tournamentId: id, accounts: [] }
  const { game, token, opener, key, openedFrom, openedTo, lobbyId, participant, invitee } = where ?? {}
  const phases = phasesOf(where ?? {})
  const accounts = [address, participant, invitee].filter((account) => typeof account === 'string')
  return { game, token, opener, key, openedFrom, openedTo, lobbyId: id ?? lobbyId, accounts, ...(phases && { phases }) }
}

/** Throws a refusal if it is not clear what the operation follows. */
export function readWatch(schema: GraphQLSchema, operation: Operation, query: string): Watch {
  const { roots, names, labels, variables } = readSelection(schema, operation)
  const [root] = roots
  const field: GraphQLField<unknown, unknown> | undefined =
    root && schema.getSubscriptionType()?.getFields()[root.name.value]
  if (!root || !field || roots.some((other) => responseKey(other) !== responseKey(root))) {
    throw refusal('BAD_USER_INPUT', 'A subscription must have exactly one top-level field.', operation.node)
  }
  const args: Args = getArgumentValues(field, root, operation.variables)
  if (args.hash !== undefined && args.hash.length !== 66) {
    throw refusal(
      'BAD_USER_INPUT',
      `A transaction's hash has 32 bytes, and this has ${args.hash.length / 2 - 1}.`,
      root,
    )
  }

  // Clients that resume from different places still share a feed.
  const given = root.arguments?.find(({ name }) => name.value === 'resume')?.value
  const resumeName = given?.kind === Kind.VARIABLE ? given.name.value : undefined
  const isOnlyResume = variables.filter((name) => name === resumeName).length === 1
  const values = Object.entries(operation.variables).filter(([name]) => !isOnlyResume || name !== resumeName)
  const key = JSON.stringify([query, operation.node.name?.value, values], (_, value) =>
    typeof value === 'bigint' ? String(value) : value,
  )
  const subject = field.name as Subject
  const scope = scopeOf(subject, args)
  const ofOthers = new Set(fieldsOfOthers(checkShape(operation.document, operation.node), schema.getSubscriptionType()))
  return {
    key,
    subject,
    scope,
    reach: readReach(names, ofOthers, typeof (scope.tournamentId ?? scope.lobbyId) === 'bigint'),
    reachesPlayers: reachesPlayers(ofOthers),
    names,
    labels,
    filter: args.where ?? {},
    hash: args.hash,
    resume: args.resume ?? undefined,
  }
}
