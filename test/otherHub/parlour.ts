import { decodeEventLog, decodeFunctionResult, encodeFunctionData, parseAbi } from 'viem'
import { lobbyPhases } from '../../engine/index.js'

export const abi = parseAbi([
  'event TableCreated(uint32 indexed table, address indexed game, address host, address chips, bytes settings)',
  'event Seated(uint32 indexed table, address player, uint256 stake)',
  'event Played(uint32 table, address by, bytes move, uint8 stage)',
  'event Dealt(uint32 table, bytes32 entropy, uint8 stage)',
  'event Board(bytes board)',
  'event Finished(uint32 indexed table, address winner, uint256 rake)',
  'event Collected(uint32 indexed table, bytes32 ticket, address to, uint256 amount)',
  'event Closed(uint32 indexed table, address by)',
  'event Returned(uint32 indexed table, address player)',
  'function createTable(address game, bytes settings)',
  'function sit(uint32 table, uint256 stake)',
  'function play(uint32 table, bytes move)',
  'function collect(uint32 table, bytes32 ticket)',
  'function close(uint32 table)',
  'function giveBack(address player, uint32 table)',
  'function peek(uint32 table) view returns (uint8 stage, uint256 pot, bytes board)',
])

const encode = (functionName, ...args) => encodeFunctionData({ abi, functionName, args })

/** The adapter for contracts/test/mocks/ParlourHub.sol. */
export const parlour = {
  name: 'parlour',
  build: '1',
  lacks: ['lobbyKey', 'positionId', 'recipients', 'feeShares'],
  toEvents(log, transaction) {
    const { eventName, args } = decodeEventLog({ abi, ...log })
    const next = transaction[transaction.indexOf(log) + 1]
    const gameState = next && decodeEventLog({ abi, ...next }).args.board
    const [lobbyId, phase] = [args.table, lobbyPhases[args.stage]]
    const { game, host: opener, chips: token, settings: config } = args
    const event = {
      TableCreated: { name: 'LobbyOpened', game, opener, token, config, feeBps: 500, gameState },
      Seated: { name: 'Contributed', participant: args.player, amount: args.stake, gameState },
      Played: { name: 'ActionCommitted', actor: args.by, actionData: args.move, phase, gameState },
      Dealt: { name: 'RandomnessFulfilled', randomness: args.entropy, phase, gameState },
      Finished: { name: 'LobbyResolved', winner: args.winner, fee: args.rake },
      Collected: { name: 'WinningsClaimed', claimId: args.ticket, recipient: args.to, amount: args.amount },
      Closed: { name: 'LobbyCancelled', actor: args.by },
      Returned: { name: 'RefundClaimed', participant: args.player },
    }[eventName]
    return event ? [{ ...event, lobbyId }] : []
  },
  calls: {
    start: (lobbyId) => encode('play', lobbyId, '0x'),
    act: (lobbyId, data) => encode('play', lobbyId, data),
    cancel: (lobbyId) => encode('close', lobbyId),
    claim: (lobbyId, claimId) => encode('collect', lobbyId, claimId),
    refund: (lobbyId, participant) => encode('giveBack', participant, lobbyId),
  },
  async readLobby(call, lobbyId) {
    const data = await call(encode('peek', lobbyId))
    const [stage, pot, gameState] = decodeFunctionResult({ abi, functionName: 'peek', data })
    return { phase: lobbyPhases[stage], pot, gameState }
  },
}

/** The same hub, as if it did not log `Board`. */
export const blindParlour = { ...parlour, build: 'blind', lacks: [...parlour.lacks, 'gameState'] }
