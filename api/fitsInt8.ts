/** Whether Postgres can compare it with a `bigint` column. A statement with any other value fails. */
export function fitsInt8(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value
}
