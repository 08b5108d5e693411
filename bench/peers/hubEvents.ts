import { pvpHubAbi } from '../../engine/generated/abis.js'
import { eventNames } from './foldEvent.js'

/** The part of the hub's ABI that the peers index. */
export const hubEvents = pvpHubAbi
  .filter((item) => item.type === 'event')
  .filter(({ name }) => eventNames.includes(name))
