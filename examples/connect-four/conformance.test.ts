import { conformance } from 'potkeeper/testing'
import { test } from 'vitest'
import { connectFour } from './engine/connectFour.js'

const checks = conformance({
  engine: connectFour,
  contract: 'contracts/ConnectFour.sol',
  media: 'media',
  golden: 'golden',
})
for (const { name, run } of checks) test(name, run, 180_000)
