import type { ComponentChildren, JSX } from 'preact'
import { sumOf } from '../format/formatAmount.js'
import { counted, sentenceCase, shortHex } from '../format/words.js'
import type { MatchFragment, MomentFragment, UnitFragment } from '../generated/operations.js'
import { Account } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Card } from '../ui/Card.js'
import { Meter } from '../ui/Meter.js'

const MAX_LINES = 6

type Line = { who: ComponentChildren; amount: string }

/** One stop on the path. `count` is how many lines it has in all. */
type Stage = { name: string; colour: string; total: bigint; lines: Line[]; count: number }

const to = (address: string, amount: string): Line => ({ who: <Account address={address} />, amount })

/** The pot, and then the parts that add up to it. */
function stagesOf(lobby: MomentFragment): [Stage, ...Stage[]] {
  const { settlement, participants, claims, claimQuotes, refunds } = lobby
  const [pot, held, fee] = [BigInt(lobby.pot), BigInt(lobby.held), BigInt(settlement?.fee ?? 0)]
  const stage = (name: string, colour: string, total: bigint, lines: Line[], count = lines.length): Stage => ({
    name,
    colour,
    total,
    lines,
    count,
  })
  const stakes = participants.nodes.map(({ address, totalStake }) => to(address, totalStake))
  const staked = stage('Staked into the pot', 'pot', pot, stakes, participants.totalCount)
  if (lobby.phase === 'CANCELLED') {
    const lines = refunds.nodes.map(({ participant, amount }) => to(participant, amount))
    return [
      staked,
      stage('Refunded', 'paid', pot - held, lines, refunds.totalCount),
      stage('Still held', 'held', held, []),
    ]
  }
  if (!settlement) return [staked, stage('Held by the hub', 'held', held, [])]

  const shares = settlement.feeShares.map(({ role, party, amount }) => ({
    who: (
      <span title={party}>
        {sentenceCase(role)} <code class="muted">{shortHex(party)}</code>
      </span>
    ),
    amount,
  }))
  const paid = pot - fee - held
  const { winner } = settlement
  const toWinner = (amount: bigint): Line[] => (winner && amount > 0n ? [to(winner, String(amount))] : [])
  const claimed = claims.nodes.map(({ recipient, amount }) => to(recipient, amount))
  const quoted = claimQuotes?.nodes.map(({ recipient, amount }) => to(recipient, amount)) ?? []
  return [
    staked,
    stage('Fee', 'fee', fee, shares),
    winner
      ? stage('Paid to the winner', 'paid', paid, toWinner(paid))
      : stage('Claimed', 'paid', paid, claimed, claims.totalCount),
    winner
      ? stage('Still held', 'held', held, toWinner(held))
      : stage('Still held', 'held', held, quoted, claimQuotes?.totalCount),
  ]
}

function StageLines({
  stage: { name, colour, total, lines, count },
  token,
}: {
  stage: Stage
  token: UnitFragment
}): JSX.Element {
  const shown = lines.slice(0, MAX_LINES)
  const rest = {
    who: counted(count - shown.length, 'other'),
    amount: String(total - sumOf(shown.map(({ amount }) => amount))),
  }
  return (
    <li class={colour}>
      <p class="line">
        <strong>{name}</strong>
        <strong>
          <Amount value={total} token={token} />
        </strong>
      </p>
      {(count > shown.length ? [...shown, rest] : shown).map(({ who, amount }, index) => (
        <p key={index} class="line">
          <span>{who}</span>
          <Amount value={amount} token={token} isBare />
        </p>
      ))}
    </li>
  )
}

export function NoMoneyCard({ lobby }: { lobby: MatchFragment }): JSX.Element {
  return (
    <Card title="The money’s path">
      <p class="muted">
        Nothing is staked in this lobby.{' '}
        {lobby.tournamentMatch && 'Its tournament holds the entry fees, and pays the prizes.'}
      </p>
    </Card>
  )
}

export function MoneyCard({ lobby }: { lobby: MomentFragment }): JSX.Element {
  const stages = stagesOf(lobby)
  return (
    <Card title="The money’s path" aside={lobby.historical && `As of step ${lobby.step}`}>
      <Meter parts={stages.slice(1).map(({ total, colour }) => [total, colour])} of={lobby.pot} />
      <ol class="path">
        {stages.map((stage) => (
          <StageLines key={stage.colour} stage={stage} token={lobby.token} />
        ))}
      </ol>
      {lobby.settlement?.deferred && (
        <p class="muted">The transfer to the winner failed. The hub keeps the payout until it is collected.</p>
      )}
    </Card>
  )
}
