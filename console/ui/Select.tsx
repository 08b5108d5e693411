import type { JSX } from 'preact'
import { useId } from 'preact/hooks'

type Props = {
  label: string
  value: string
  options: readonly (readonly [value: string, name: string])[]
  onChange(value: string): void
}

export function Select({ label, value, options, onChange }: Props): JSX.Element {
  const id = useId()
  // A link may name what the list lacks, and the control must not claim another choice.
  const all = options.some(([one]) => one === value) ? options : [...options, [value, value] as const]
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([one, name]) => (
          <option key={one} value={one}>
            {name}
          </option>
        ))}
      </select>
    </div>
  )
}

export const optionsOf = (names: Record<string, string>): Props['options'] => Object.entries(names)
