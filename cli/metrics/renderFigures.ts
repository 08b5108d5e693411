import { Gauge, Registry } from 'prom-client'
import type { Figure, Sample } from './figure.js'

/** Each scrape has a registry of its own, so a key that was retired, or a figure that cannot be read, leaves no trace. */
export function renderFigures(figures: readonly Figure[]): Promise<string> {
  const register = new Registry()
  for (const [name, help, value] of figures) {
    const all: Sample[] = Array.isArray(value) ? value : [[{}, value]]
    const samples = all.filter(([, value]) => value !== null && value !== undefined)
    if (!samples[0]) continue
    const labelNames = Object.keys(samples[0][0])
    const gauge = new Gauge({ name: `potkeeper_${name}`, help, labelNames, registers: [register] })
    for (const [labels, value] of samples) gauge.set(labels, Number(value))
  }
  return register.metrics()
}
