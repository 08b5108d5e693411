import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { generate } from '@graphql-codegen/cli'

const FOLDER = 'test/client/generated'

/** What a frontend's codegen.ts would hold. */
const config = {
  useTypeImports: true,
  strictScalars: true,
  namingConvention: 'keep',
  enumsAsTypes: true,
  scalars: { BigInt: 'string', ChainId: 'number', Address: 'string', Bytes: 'string', JSON: 'unknown' },
}

/** An example runs as it stands, so its call must type-check with no variables. */
const callOf = ({ name }) => `  ${name}: withoutVariables(graphql.${name}Document, {}),\n`

/** Writes the types and documents of the examples and of screens.graphql. Throws for one that the schema refuses. */
export async function generateClient(examples) {
  const documents = [...examples.map(({ source }) => source), readFileSync('test/client/screens.graphql', 'utf8')]
  const plugins = ['typescript', 'typescript-operations', 'typed-document-node']
  const generates = { 'graphql.ts': { plugins, config } }
  const [{ content }] = await generate({ schema: 'schema.graphql', documents, generates, silent: true }, false)
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(`${FOLDER}/graphql.ts`, content)
  writeFileSync(
    `${FOLDER}/examples.ts`,
    `import type { TypedDocumentNode } from '@urql/core'
import * as graphql from './graphql.js'

const withoutVariables = <Data, Variables>(document: TypedDocumentNode<Data, Variables>, _: NoInfer<Variables>) => document

export const documents = {
${examples.flatMap(({ operations }) => operations.map(callOf)).join('')}}
`,
  )
}
