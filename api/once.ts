/** Runs `read` at the first call, and gives every call that same promise. */
export function once<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined
  return () => {
    result ??= read()
    return result
  }
}
