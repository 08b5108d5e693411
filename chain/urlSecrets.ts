/** Shorter parts, such as `v2` or `mainnet`, are no keys, and hiding them would garble messages. */
export const MIN_KEY_LENGTH = 8

/** Words in the paths of webhooks. Hiding one would garble messages, and so give it away. */
const PLAIN_WORDS = /^(potkeeper|services|webhooks)$/i

/** The parts of a URL where a key or password may be, as written and decoded. */
export function urlSecrets(text: string): string[] {
  if (!URL.canParse(text)) return []
  const { protocol, username, password, pathname, searchParams } = new URL(text)
  const isRpc = /^(http|ws)s?:$/.test(protocol)
  const keys = isRpc
    ? [username, ...pathname.split('/').filter((part) => !PLAIN_WORDS.test(part)), ...searchParams.values()]
    : [searchParams.get('password') ?? '']
  const decoded = new URLSearchParams(`p=${password.replaceAll('+', '%2B')}`).get('p') ?? ''
  return [...new Set([...keys, password, decoded])].filter((part) => part.length >= MIN_KEY_LENGTH)
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
}
