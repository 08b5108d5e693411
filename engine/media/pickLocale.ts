import { canonicalLocale } from './canonicalLocale.js'

/** `zh-Hant-TW`, `zh-Hant`, `zh`. What may follow a locale, as in `pt_BR.UTF-8`, is dropped on the way. */
function widen(wanted: string): string[] {
  const parts = wanted.slice(0, 64).split(/[-_.,;]/, 4)
  return parts.flatMap((_, dropped) => canonicalLocale(parts.slice(0, parts.length - dropped).join('-')) ?? [])
}

/**
 * The entry that suits a reader best: of their locale, else of their language, else in English, else the first by
 * locale. `undefined` only if there is no entry.
 *
 * @example
 * pickLocale({ en: 'Bones', 'pt-BR': 'Ossos' }, 'pt-PT') // { locale: 'pt-BR', value: 'Ossos' }
 */
export function pickLocale<Value>(
  byLocale: Readonly<Record<string, Value>>,
  wanted = 'en',
): { locale: string; value: Value } | undefined {
  const entries = Object.entries(byLocale)
    .map(([locale, value]) => ({ locale: canonicalLocale(locale) ?? locale, value }))
    .sort((a, b) => (a.locale < b.locale ? -1 : 1))
  for (const tag of [...widen(wanted), 'en']) {
    // A locale sorts before all that narrow it.
    const entry = entries.find(({ locale }) => locale === tag || locale.startsWith(`${tag}-`))
    if (entry) return entry
  }
  return entries[0]
}
