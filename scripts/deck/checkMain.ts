// SPDX-License-Identifier: GPL-3.0-only
// `npm run deck:check`: fails unless the committed witness generator, keys and verifier belong to the circuit's source.
import { circuitFile } from '../../circuits/circuitFile.js'
import { compileCircuit } from './compileCircuit.js'
import { contractPath } from './exportKeys.js'
import { findStrayFiles } from './findStrayFiles.js'

const faults = await findStrayFiles(compileCircuit(), { folder: circuitFile('generated'), contract: contractPath })
if (faults.length === 0)
  console.log('The witness generator, the development keys and the verifier belong to the circuit.')
else
  console.error(
    [...faults, 'Restore these files, or make new ones with `npm run deck:keys -- --development`.'].join('\n'),
  )
// snarkjs's threads would keep the process alive.
process.exit(faults.length === 0 ? 0 : 1)
