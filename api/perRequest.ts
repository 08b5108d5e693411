import type { Context } from './createContext.js'

/** Makes something once for each request that asks for it, such as a loader that only a few fields use. */
export function perRequest<Made>(make: (context: Context) => Made): (context: Context) => Made {
  const made = new WeakMap<Context, Made>()
  return (context) => {
    if (!made.has(context)) made.set(context, make(context))
    return made.get(context) as Made
  }
}
