import { withoutBidi } from '../format/withoutBidi.js'

/** An operation's text, with the types that scripts/consoleOperations.mjs gives it. */
export type Operation<Data, Variables> = string & { readonly types?: (variables: Variables) => Data }

export type Result<Data> = { data?: Data | null; errors?: readonly { message: string }[] }

/** Both `data` and `error` are set if some fields failed, or if the last try did and the data is from before it. */
export type Answer<Data> = { data: Data | undefined; error: string | undefined }

/** Beside the page, wherever a proxy has put that. */
export const endpoint = (): URL => new URL('graphql', document.baseURI)

/** All that the API says comes through here. */
export function toAnswer<Data>(result: Result<Data>): Answer<Data> {
  const { data, errors = [] } = withoutBidi(result)
  const messages = [...new Set(errors.map(({ message }) => message))]
  return { data: data ?? undefined, error: messages.slice(0, 3).join(' ') || undefined }
}
