import type { JSX } from 'preact'
import { percentOf } from '../format/formatAmount.js'
import { formatDuration } from '../format/formatTime.js'
import { counted, sentenceCase } from '../format/words.js'
import type { HealthQuery } from '../generated/operations.js'
import { blocksBehind, isBudgetLow, isKeyBlocked, isKeyShared, isQueueSilent } from '../shell/findProblems.js'
import { Hex } from '../ui/Account.js'
import { Amount, gasMoney } from '../ui/Amount.js'
import { Badge, Notice } from '../ui/Badge.js'
import { Card, Empty, Facts } from '../ui/Card.js'
import { dutyTones } from '../ui/DutyTable.js'
import { Meter } from '../ui/Meter.js'
import { type Column, Table } from '../ui/Table.js'
import { Ago, Time } from '../ui/Time.js'

type Keeper = NonNullable<HealthQuery['keeper']>

const queueColumns = (keeper: Keeper): Column<Keeper['queues'][number]>[] => [
  {
    name: 'Queue',
    cell: (queue) => (
      <>
        {sentenceCase(queue.name)} {queue.paused && <Badge tone="warn">Paused</Badge>}{' '}
        {isQueueSilent(queue, keeper) && <Badge tone="bad">Unreachable</Badge>}
      </>
    ),
  },
  { name: 'Waiting', kind: 'number', cell: ({ waiting }) => waiting },
  { name: 'Active', kind: 'number', cell: ({ active }) => active },
  { name: 'Failed', kind: 'number', cell: ({ failed }) => <span class={failed > 0 ? 'loss' : ''}>{failed}</span> },
]

const keyColumns = (keeper: Keeper): Column<Keeper['keys'][number]>[] => [
  {
    name: 'Key',
    cell: (key) => (
      <>
        <Hex value={key.address} /> {key.low && <Badge tone="bad">Low</Badge>}{' '}
        {isKeyBlocked(key) && <Badge tone="warn">Waiting</Badge>}{' '}
        {isKeyShared(key, keeper) && <Badge tone="warn">Used elsewhere</Badge>}
      </>
    ),
  },
  { name: 'Balance', kind: 'number', cell: ({ balance }) => <Amount value={balance} token={gasMoney} isBare /> },
  {
    name: 'Pending',
    kind: 'number',
    cell: ({ pendingTransactions: count, oldestPendingSeconds: age }) =>
      age === null ? count : `${count}, for ${formatDuration(age)}`,
  },
]

function Indexer({ status }: Pick<HealthQuery, 'status'>): JSX.Element {
  if (!status) return <Empty>No indexer has used this database yet.</Empty>
  const behind = blocksBehind(status)
  const lag = {
    Lag: behind === null ? 'Unknown' : counted(behind, 'block'),
    'Head block': status.headBlock,
    'Head mined': status.headTimestamp && <Ago at={status.headTimestamp} />,
  }
  const facts = {
    'Indexed block': status.indexedBlock,
    'Finalized block': status.finalizedBlock ?? 'None yet',
    Events: status.eventCount,
    Chain: status.chainId,
    Hub: <Hex value={status.hub} />,
    Adapter: status.adapter,
  }
  return (
    <>
      <Facts facts={lag} isLarge />
      <Facts facts={facts} />
      {status.gaps.map(({ name, switchesOff }) => (
        <p key={name} class="muted">
          This hub logs no <code>{name}</code>: {switchesOff}
        </p>
      ))}
    </>
  )
}

function Spend({ keeper }: { keeper: Keeper }): JSX.Element {
  const { daySpend, dayBudget, runwaySeconds, openDuties, holding, seenAt } = keeper
  const due = openDuties.map(({ status, count }) => (
    <Badge key={status} tone={dutyTones[status]}>
      {count} {sentenceCase(status).toLowerCase()}
    </Badge>
  ))
  const noRunway = daySpend === '0' ? 'Nothing spent' : 'Unknown'
  const facts = {
    'Keys last for': runwaySeconds ? formatDuration(Number(runwaySeconds)) : noRunway,
    'Open duties': due.length > 0 ? <span class="row">{due}</span> : 'None',
    'Last seen (UTC)': <Time at={seenAt} />,
  }
  return (
    <>
      {holding && <Notice tone="warn">It plans nothing at present: {holding}</Notice>}
      <Facts
        facts={{ 'Spent in 24 hours, in the chain’s coin': <Amount value={daySpend} token={gasMoney} isBare /> }}
        isLarge
      />
      <Meter parts={[[daySpend, isBudgetLow(keeper) ? 'bad' : '']]} of={dayBudget} />
      <p class="muted">
        {percentOf(daySpend, dayBudget)}% of a budget of <Amount value={dayBudget} token={gasMoney} isBare />
      </p>
      <Facts facts={facts} />
    </>
  )
}

function State({ isGood, good, bad }: { isGood: boolean; good: string; bad: string }): JSX.Element {
  return <Badge tone={isGood ? 'good' : 'bad'}>{isGood ? good : bad}</Badge>
}

export function HealthCards({ health: { status, keeper } }: { health: HealthQuery }): JSX.Element {
  return (
    <div class="columns even">
      <Card title="Indexer" aside={status && <State isGood={status.ready} good="Caught up" bad="Behind" />}>
        <Indexer status={status} />
      </Card>
      <Card title="Keeper" aside={keeper && <State isGood={keeper.running} good="Running" bad="Stopped" />}>
        {keeper ? <Spend keeper={keeper} /> : <Empty>No keeper has run on this database.</Empty>}
      </Card>
      {keeper && (
        <>
          <Card title="Queues" aside="Jobs">
            <Table
              name="Queues"
              columns={queueColumns(keeper)}
              rows={keeper.queues}
              keyOf={({ name }) => name}
              empty="No queue has been counted."
            />
          </Card>
          <Card title="Keys">
            <Table
              name="Keys"
              columns={keyColumns(keeper)}
              rows={keeper.keys}
              keyOf={({ address }) => address}
              empty="The keeper holds no key."
            />
          </Card>
        </>
      )}
    </div>
  )
}
