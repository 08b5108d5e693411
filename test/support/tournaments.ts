import { decodeEventLog, encodeFunctionData, maxUint256 } from 'viem'
import { tournamentParts } from '../../devnet/tournamentsCode.js'
import { devTokenAbi, matchResults, profilesAbi, tournamentStatuses, tournamentsAbi } from '../../engine/index.js'
import { bonesConfig } from './chain.js'

const TURN_SECONDS = 60

/**
 * Drives the tournaments of a `startTestChain()` by hand, with no keeper. Unless the terms say otherwise, the game is
 * Bones at no stake. A match is `{ id, round, index }`. Addresses come back in lower case.
 *
 *     const cup = createTournaments(chain)
 *     const id = await cup.seeded({ players: chain.players, prizeBps: [7000, 3000] })
 *     await cup.playOut(id)
 *     await cup.windUp(id)
 */
export function createTournaments(chain) {
  const { tournaments: address, owner } = chain
  const read = (functionName, ...args) =>
    chain.client.readContract({ address, abi: tournamentsAbi, functionName, args })

  /** Its receipt has the hub's `events`, and the contract's own as `tournamentEvents`, with viem's field values. */
  async function write(from, functionName, ...args) {
    const data = encodeFunctionData({ abi: tournamentsAbi, functionName, args })
    const receipt = await chain.transact(from, { to: address, data }).catch(async (error) => {
      // A receipt does not name the error, and a simulation does.
      await chain.client.simulateContract({ account: from, address, abi: tournamentsAbi, functionName, args })
      throw error
    })
    const { logs } = await chain.rpc.request('eth_getTransactionReceipt', [receipt.transactionHash])
    const tournamentEvents = logs
      .filter((log) => log.address === address)
      .map((log) => decodeEventLog({ abi: tournamentsAbi, ...log }))
      .map(({ eventName, args: fields }) => ({ name: eventName, ...fields }))
    return { ...receipt, tournamentEvents }
  }

  /** The terms of a winner-takes-all tournament for four, but for what is given. */
  async function terms({ closesIn = 3600, matchStake = 0n, size = 4, prizeBps = [10_000], ...given } = {}) {
    const { timestamp } = await chain.client.getBlock()
    return {
      game: chain.games.bones,
      token: chain.token,
      entryFee: 1000n,
      matchStake,
      size,
      minPlayers: Math.max(2, prizeBps.length),
      closesAt: timestamp + BigInt(closesIn),
      showUpSeconds: 600,
      matchSeconds: 3600,
      prizeBps,
      config: bonesConfig(matchStake, TURN_SECONDS),
      ...given,
    }
  }

  async function create({ creator = owner, ...given } = {}) {
    return (await write(creator, 'create', await terms(given))).tournamentEvents[0].tournamentId
  }

  /** The players must hold the token: see `chain.equip`. */
  async function join(id, ...players) {
    const { token } = await read('getTerms', id)
    for (const player of players) {
      await chain.write(player, token, devTokenAbi, 'approve', [address, maxUint256])
      await write(player, 'join', id)
    }
  }

  /** Starts one that is ready to, delivers its randomness, and seeds it. */
  async function draw(id) {
    await chain.deliver(await write(owner, 'start', id))
    return write(owner, 'seedPlayers', id)
  }

  const entrants = async (id) =>
    (await read('getEntrants', id)).map((entrant) => ({ ...entrant, player: entrant.player.toLowerCase() }))
  const status = async (id) => tournamentStatuses[(await read('getProgress', id)).status]

  /** The undecided matches of the round under way, each with its `first` and `second` player and its `lobbyId`. */
  async function matches(id) {
    const [{ round, matchCount }, players] = await Promise.all([read('getProgress', id), entrants(id)])
    const all = await Promise.all(Array.from({ length: matchCount }, (_, index) => read('getMatch', id, round, index)))
    return all.flatMap(({ first, second, isDecided, lobbyId }, index) =>
      isDecided
        ? []
        : { id, round, index, first: players[first - 1].player, second: players[second - 1].player, lobbyId },
    )
  }

  /** Opens a match's next lobby, and returns the match with its `lobbyId`. */
  async function open(match) {
    const { events } = await write(owner, 'openMatch', match.id, match.round, match.index)
    return { ...match, lobbyId: events[0].lobbyId }
  }

  async function enter({ id, lobbyId }, ...players) {
    const { matchStake } = await read('getTerms', id)
    for (const player of players) await chain.writeHub(player, 'enterLobby', lobbyId, matchStake, '0x')
  }

  /** Returns the result's name. */
  async function record({ id, round, index }) {
    return matchResults[(await write(owner, 'recordResult', id, round, index)).tournamentEvents[0].result]
  }

  /** Opens a match, which only `present` enter. Then it lets the time to show up pass, and records the result. */
  async function walkOver(match, ...present) {
    await enter(await open(match), ...present)
    await chain.passTime((await read('getTerms', match.id)).showUpSeconds + 1)
    return record(match)
  }

  return {
    address,
    drawGame: tournamentParts(address).draw,
    read,
    write,
    terms,
    create,
    join,
    draw,
    entrants,
    status,
    matches,
    open,
    enter,
    record,
    walkOver,
    /** Creates one for just these players, who join it, and seeds it. */
    async seeded({ players = chain.players, ...given } = {}) {
      const id = await create({ size: players.length, ...given })
      await join(id, ...players)
      await draw(id)
      return id
    },
    /** Decides every match that is left. By default the first player of each has a walkover. */
    async playOut(id, decide = (match) => walkOver(match, match.first)) {
      while ((await status(id)) === 'PLAYING') for (const match of await matches(id)) await decide(match)
    },
    /** After the end, pays whoever is owed and sends every profile home. */
    async windUp(id) {
      for (const { player, isHome } of await entrants(id)) {
        if ((await read('owedTo', id, player)) > 0n) await write(owner, 'pay', id, player)
        if (!isHome) await write(owner, 'sendHome', id, player)
      }
    },
    /** A player's profile: its `id`, its `holder` and its record. */
    async profile(player, game = chain.games.bones) {
      const ask = (functionName, ...args) =>
        chain.client.readContract({ address: chain.profiles, abi: profilesAbi, functionName, args })
      const id = await ask('profileOf', game, player)
      return { id, holder: (await ask('ownerOf', id)).toLowerCase(), ...(await ask('getProfile', id)).record }
    },
  }
}
