/**
 * A reason, made fit for the public. It may name the operator's node, or quote that node repeating its own URL. The keys
 * in that URL were hidden before it was stored, but a key that the quote cuts short or encodes would not have been.
 */
export function withoutUrls(text: string): string {
  return text.replace(/[a-z]+:\/\/\S*[^\s).,:;]/gi, '[hidden]')
}
