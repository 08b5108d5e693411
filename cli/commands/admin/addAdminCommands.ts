import { type Command, Option } from 'commander'
import { flag } from '../../flag.js'
import { runCommand } from '../../runCommand.js'
import { address, integer } from '../../settingTypes.js'
import type * as Actions from './adminActions.js'
import { account, basisPoints, bytes32, type MinPot, minPot, uint256 } from './adminFlags.js'
import type { Hub } from './findHub.js'
import { bytes, duration, prizeTable, tokenAmount } from './tournamentFlags.js'

const KEYS = `
It works on the running \`dev\` stack, or else on HUB_ADDRESS at RPC_URL, and signs with OWNER_PRIVATE_KEY or
DEPLOYER_PRIVATE_KEY. A change is simulated first, and left out if the hub is already so. See docs/admin.md.`

const [anAccount, aRate] = [flag(account), flag(basisPoints)]
const [aCount, aTime, anAmount] = [flag(integer(0, 255)), flag(duration), flag(tokenAmount)]
const developerFlag = [
  '--developer <address>',
  "who earns the developer's share of its fees; zero is the team (default: as before, or the team)",
  flag(address),
] as const

/** Runs a subcommand on the hub. Its code is loaded only then. */
function onHub(command: Command, act: (actions: typeof Actions, hub: Hub) => Promise<void>): Promise<never> {
  const { dataDir, calldata } = command.optsWithGlobals()
  return runCommand({
    overrides: { DATA_DIR: dataDir },
    async run(context) {
      const actions = await import('./adminActions.js')
      await act(actions, await actions.findHub(context, { sends: command.name() !== 'show' && !calldata }))
    },
  })
}

/** The subcommands of `potkeeper admin`. */
export function addAdminCommands(admin: Command): void {
  admin.addHelpText('afterAll', KEYS).configureHelp({ showGlobalOptions: true })
  const subcommand = (name: string, description: string): Command =>
    admin.command(name).description(description).option('--json', 'print one line of JSON')

  /** The planner gets the command's flags, with its arguments under their names. */
  function change(name: string, description: string, planner: keyof typeof Actions.planners, fixed = {}): Command {
    const command = subcommand(name, description)
    return command
      .option('--calldata', 'print `to` and the call data for a multisig, and do not send it')
      .action(() => {
        const named = command.registeredArguments.map((one, index) => [one.name(), command.processedArgs[index]])
        const input = { ...command.opts(), ...Object.fromEntries(named), ...fixed }
        return onHub(command, async ({ planners, carryOut }, hub) =>
          carryOut(hub, await planners[planner](hub, input), input),
        )
      })
  }

  subcommand('show', 'Show the owner, the fee, the provider, what is listed, and the fees to withdraw').action(
    (flags, command) => onHub(command, ({ show }, hub) => show(hub, flags)),
  )

  change('add-game', 'Deploy a game and list it. It resumes if interrupted', 'addGame')
    .argument(
      '<game>',
      'bones, rps, jackpot, delve, pushflip, a name in the config, File.sol, File.sol:Name or an artifact',
    )
    .option(...developerFlag)
    .option('--copy', 'deploy it even though a game with the same code is listed')
    .option('--allow-dev-deck-key', 'deploy PushFlip on a public chain with a key whose maker could forge proofs')
  for (const [kind, planner] of [
    ['game', 'setGame'],
    ['token', 'setToken'],
    ['operator', 'setOperator'],
  ] as const) {
    const list = change(`list-${kind}`, `Let new lobbies use this ${kind}`, planner, { allowed: true })
    const delist = change(`delist-${kind}`, `Keep new lobbies from using this ${kind}`, planner, { allowed: false })
    for (const command of [list, delist]) command.argument('<address>', `the ${kind}`, anAccount)
    if (kind === 'game') list.option(...developerFlag)
  }

  change('add-tournaments', 'Deploy tournaments and profiles for this hub. It resumes if interrupted', 'addTournaments')
  change('open-creation', 'Let anyone create a tournament', 'setCreationOpen', { isOpen: true })
  change('close-creation', "Let only the hub's owner create a tournament", 'setCreationOpen', { isOpen: false })
  change('create-tournament', 'Create a tournament of a two-seat game. Each run makes another', 'createTournament')
    .argument('<game>', "a listed game's name, such as rps, or its address")
    .requiredOption('--size <players>', 'the most players, from 2 to 64', aCount)
    .option('--min-players <players>', 'the fewest (default: 2, or the number of prizes)', aCount)
    .option('--fee <amount>', 'the entry fee in whole tokens, such as 2.5 (default: 0)', anAmount)
    .option('--token <address>', 'of the fee and the stakes (default: the only listed one)', anAccount)
    .option('--prizes <percentages>', 'of the pool, by place, such as 60,30,10 (default: 100)', flag(prizeTable))
    .option('--closes-in <time>', 'how long entry is open, such as 90m (default: 1d)', aTime)
    .option('--show-up <time>', 'how long a player has to enter a match (default: 10m)', aTime)
    .option('--match-time <time>', 'how long a match may last after that (default: 1d)', aTime)
    .option('--offering <id>', "how the game is played (default: its engine's first for two seats)")
    .option('--clock <time>', "the game's clock (default: the offering's shortest of a minute or more)", aTime)
    .option('--stake <amount>', "what each player stakes in each match (default: 0, or the config's)", anAmount)
    .addOption(
      new Option('--config <bytes>', "the matches' config, in place of an offering")
        .argParser(flag(bytes))
        .conflicts(['offering', 'clock']),
    )

  change('set-fee', 'Set the fee of new lobbies', 'setFee').argument('<rate>', 'of the pot: 250 or 2.5%', aRate)
  change('set-shares', "Set the fee's shares, such as 2500 or 25%. The team has the rest", 'setShares')
    .option('--developer <share>', "the game's developer's", aRate)
    .option('--reserve <share>', "the reserve's", aRate)
    .option('--operator <share>', "the lobby's operator's", aRate)
  change('set-recipients', 'Set who earns the fee. One that is left out stays', 'setRecipients')
    .option('--reserve <address>', 'the reserve', anAccount)
    .option('--operator <address>', 'the operator of lobbies that name no listed one', anAccount)
    .option('--team <address>', 'the team', anAccount)
  change('withdraw-fees', 'Send a party the fees that it has earned in a token. Any key may', 'withdrawFees')
    .argument('<token>', 'the token', anAccount)
    .option('--party <address>', "whose (default: the key's or, with --calldata, the owner's)", anAccount)
    .option('--to <address>', 'send them elsewhere, which only the party may', anAccount)

  change('set-provider', 'Set the randomness provider of new lobbies', 'setProvider').argument(
    '<address>',
    'the provider',
    anAccount,
  )
  change('deploy-bls', "Deploy a BLS provider for RANDOMNESS_KEY, or the first keeper key's, and set it", 'deployBls')
  change('deploy-vrf', 'Deploy a Chainlink VRF v2.5 provider, add it to its subscription, and set it', 'deployVrf')
    .requiredOption('--coordinator <address>', "Chainlink's coordinator on this chain", anAccount)
    .requiredOption('--key-hash <hash>', 'its gas lane', flag(bytes32))
    .requiredOption('--subscription <id>', 'the subscription that pays', flag(uint256))
    .option('--native', "pay in the chain's own coin, and not in LINK")
    .option('--confirmations <blocks>', 'how long Chainlink waits before it answers', flag(integer(0, 200)), 3)
    .option('--callback-gas <gas>', 'the gas for an answer', flag(integer(100_000, 2 ** 32 - 1)), 500_000)
    .option(
      '--min-pot <token=amount>',
      'pay for no lobby with a smaller pot; give it once for each token',
      (text, earlier: MinPot[] = []) => [...earlier, flag(minPot)(text)],
    )

  change('offer-ownership', 'Offer the hub to a new owner, who must accept it', 'offerOwnership').argument(
    '<address>',
    'the new owner',
    anAccount,
  )
  change('withdraw-offer', 'Take back an offer of ownership', 'offerOwnership')
  change('accept-ownership', 'Take the hub, with the key of the account that it is offered to', 'acceptOwnership')
}
