import type { ASTNode } from 'graphql'
import { limits } from '../limits/limits.js'
import { refusal } from '../refusal.js'

/** schema.graphql states it too, but a client can pass null. */
const DEFAULT_PAGE_SIZE = 100

/** How many items a `first` argument asks for. Refuses a number out of range. */
export function pageSize(first: number | null | undefined, node?: ASTNode): number {
  const size = first ?? DEFAULT_PAGE_SIZE
  if (size >= 0 && size <= limits.pageSize) return size
  const message = `\`first\` is ${size}. Ask for 0 to ${limits.pageSize} items, and for the rest with \`after\`.`
  throw refusal('BAD_PAGE_SIZE', message, node)
}
