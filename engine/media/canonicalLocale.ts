// Narrower than BCP 47, which would take `cover` and `image` for languages.
const shape = /^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?(-[a-z\d]{5,8})?$/i

/** `en_us` and `EN-US` are both `en-US`. `undefined` if the text is no locale. */
export function canonicalLocale(text: string): string | undefined {
  const tag = text.trim().replaceAll('_', '-')
  return shape.test(tag) ? Intl.getCanonicalLocales(tag)[0] : undefined
}
