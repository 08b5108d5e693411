#!/usr/bin/env node
// npm's solc behind the two calls that forge makes of a native one.
import { text } from 'node:stream/consumers'
import solc from 'solc'

if (process.argv.includes('--version'))
  console.log(`solc, the solidity compiler\nVersion: ${solc.version().replace('.Emscripten.clang', '')}`)
else console.log(solc.compile(await text(process.stdin)))
