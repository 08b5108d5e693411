import { defineConfig } from 'potkeeper'
import { connectFour } from './engine/connectFour.js'

export default defineConfig({
  games: { connectFour: { engine: connectFour, contract: 'contracts/ConnectFour.sol', media: 'media' } },
})
