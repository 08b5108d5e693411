import { decodeFunctionResult, encodeFunctionData, type Hex, parseAbi } from 'viem'
import { loadBytecode } from '../../devnet/loadBytecode.js'
import { type GameEngine, pvpRulesAbi, transcriptInterfaceId } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { type ContractMaker, pathOf } from '../parseOptions.js'
import { usualOccasion } from '../play/tables.js'
import type { Property } from '../shrink/finding.js'
import { agreesWithContract, type Tally } from './agreesWithContract.js'
import { type GameChain, type GameMaker, startGameChain } from './startGameChain.js'

async function bytecodeOf(contract: string): Promise<Hex> {
  const text = contract.trim()
  if (!/^0x[^./\\]*$/i.test(text)) return loadBytecode(contract)
  if (/^0x([0-9a-f]{2})+$/i.test(text)) return `0x${text.slice(2)}`
  throw new SetupError('The contract is not whole bytes of hex. Link any libraries, or give the path of its source.')
}

function gameMakerOf(make: ContractMaker): GameMaker {
  return async (deploy) => bytecodeOf(pathOf(await make(async (other) => deploy(await bytecodeOf(pathOf(other))))))
}

/** `rules()` is optional, but where there is one it is how the engine is found. */
async function checkRules(chain: GameChain, { descriptor }: GameEngine): Promise<void> {
  const [result] = await chain.view([{ data: encodeFunctionData({ abi: pvpRulesAbi }), time: usualOccasion.now }])
  if (!result?.ok || result.value === '0x') return
  const [id, version] = decodeFunctionResult({ abi: pvpRulesAbi, data: result.value })
  const [reported, own] = [`${id}@${version}`, `${descriptor.rulesId}@${descriptor.rulesVersion}`]
  if (reported !== own) throw new Error(`The contract reports the rules ${reported}, and the engine is for ${own}.`)
}

const erc165Abi = parseAbi(['function supportsInterface(bytes4 id) view returns (bool)'])

/** The keeper settles only the games that say so. */
async function checkSaysTranscript(chain: GameChain): Promise<void> {
  const data = encodeFunctionData({ abi: erc165Abi, args: [transcriptInterfaceId] })
  const [result] = await chain.view([{ data, time: usualOccasion.now }])
  if (result?.ok && /^0x0{63}1$/.test(result.value)) return
  throw new Error(
    `The engine is of a transcript game, and the contract does not answer ERC-165 for ${transcriptInterfaceId}.`,
  )
}

/** Deploys the contract on an anvil of its own, and holds the engine to it. */
export async function checkContract(
  { engine, contract, tally }: { engine: GameEngine; contract: string | ContractMaker; tally: Tally },
  hold: (property: Property) => Promise<void>,
): Promise<void> {
  const chain = await startGameChain(typeof contract === 'string' ? await bytecodeOf(contract) : gameMakerOf(contract))
  try {
    await checkRules(chain, engine)
    if (engine.transcript) await checkSaysTranscript(chain)
    await hold(agreesWithContract(chain, tally))
  } finally {
    await chain.stop()
  }
}
