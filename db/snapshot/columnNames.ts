import { CamelCasePlugin, type IdentifierNode, PostgresQueryCompiler } from 'kysely'

/** The plugin's own spelling rules, which it keeps to its subclasses. */
class Spelling extends CamelCasePlugin {
  readonly toCamelCase = (name: string): string => this.camelCase(name)
  readonly toSnakeCase = (name: string): string => this.snakeCase(name)
}

export const { toCamelCase, toSnakeCase } = new Spelling()

/** Respells names as it writes them. The plugin copies each statement's whole tree to do so, and then each row. */
export class SnakeCaseCompiler extends PostgresQueryCompiler {
  protected override compileUnwrappedIdentifier(node: IdentifierNode): void {
    super.compileUnwrappedIdentifier({ ...node, name: toSnakeCase(node.name) })
  }
}
