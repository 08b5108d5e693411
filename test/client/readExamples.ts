import { readdirSync, readFileSync } from 'node:fs'
import { Kind, parse, print, separateOperations, visit } from 'graphql'

/** Codegen wants a name for each operation, and no name twice. `prefix` goes before the names that a block has. */
function withOwnNames(document, prefix) {
  const rename = (node) => ({ ...node, name: { kind: Kind.NAME, value: `${prefix}${node.name?.value ?? ''}` } })
  return visit(document, { OperationDefinition: rename, FragmentDefinition: rename, FragmentSpread: rename })
}

function parseAt(place, block) {
  try {
    return parse(block)
  } catch (cause) {
    throw new Error(`${place} is not GraphQL: ${cause.message}`, { cause })
  }
}

/** Each `graphql` block of the README and the docs, with its operations. */
export function readExamples() {
  const pages = readdirSync('docs', { recursive: true }).filter((name) => name.endsWith('.md'))
  let count = 0
  return ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap((page) => {
    const text = readFileSync(page, 'utf8')
    return [...text.matchAll(/```(?:graphql|gql)\s*\n(.*?)```/gs)].map(({ 1: block, index }) => {
      const place = `${page}:${text.slice(0, index).split('\n').length}`
      const document = withOwnNames(parseAt(place, block), `Example${++count}`)
      const operations = Object.entries(separateOperations(document)).map(([name, { definitions }]) => {
        const { operation, variableDefinitions } = definitions.find(({ kind }) => kind === Kind.OPERATION_DEFINITION)
        return {
          place,
          name,
          kind: operation,
          variables: variableDefinitions.map(({ variable }) => variable.name.value),
        }
      })
      if (operations.length === 0) throw new Error(`${place} has no operation.`)
      return { place, source: print(document), operations }
    })
  })
}
