import type { JSX } from 'preact'
import type { DelveItem, DelveView } from '../../engine/games/delve/delveView.js'
import { delveSlots } from '../../engine/games/delve/items.js'
import type { TableView } from '../../engine/transcript/createTranscriptEngine.js'
import { counted, sentenceCase } from '../format/words.js'
import { Badge } from '../ui/Badge.js'
import { Meter } from '../ui/Meter.js'
import { type BoardProps, SeatName } from './SeatName.js'

function Item({ item: { item, slot, element, power } }: { item: DelveItem }): JSX.Element {
  return (
    <span class="chip" title={`Item ${item}, of element ${element}`}>
      <i class={`swatch seat-${element}`} /> {sentenceCase(delveSlots[slot] ?? '')} {power}
    </span>
  )
}

function Gauge({
  name,
  value,
  most,
  colour,
}: {
  name: string
  value: number
  most: number
  colour: string
}): JSX.Element {
  return (
    <div>
      <p class="row">
        {name}
        <span class="aside">
          {value} / {most}
        </span>
      </p>
      <Meter parts={[[value, colour]]} of={most} />
    </div>
  )
}

function Adventurer({ run }: { run: DelveView }): JSX.Element {
  const { health, mostHealth, level, xp, nextLevelXp, gold, stats, equipment, bag, beast, end } = run
  const worn = equipment.filter((item) => item !== null)
  return (
    <>
      <Gauge name="Health" value={health} most={mostHealth} colour={health * 4 < mostHealth ? 'bad' : 'good'} />
      <Gauge name={`Level ${level}, experience`} value={xp} most={nextLevelXp} colour="info" />
      <dl class="stats">
        {Object.entries({ ...stats, gold }).map(([name, value]) => (
          <div key={name} title={sentenceCase(name)}>
            <dt>{name === 'gold' ? 'Gold' : sentenceCase(name.slice(0, 3))}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <div class="row">
        {worn.map((item) => (
          <Item key={item.item} item={item} />
        ))}
        {bag.length > 0 && <span class="muted">and {counted(bag.length, 'item')} in the bag</span>}
      </div>
      {beast && (
        <p>
          <i class={`swatch seat-${beast.element}`} /> {end ? 'Faced' : 'Facing'} beast {beast.kind}: level{' '}
          {beast.level}, {beast.health} health
        </p>
      )}
    </>
  )
}

export function DelveBoard({ lobby }: BoardProps): JSX.Element {
  const { round, rounds, seats } = lobby.view as TableView<DelveView>
  const players = lobby.seats ?? seats.map(({ player }) => player)
  return (
    <>
      <p class="muted">
        {round > 0 ? `Round ${round} of ${rounds}.` : `${counted(rounds, 'round')}.`} The most experience wins.
      </p>
      <div class="table-top">
        {players.map((player, index) => {
          const seat = seats[index]
          return (
            <div key={index} class={lobby.seatsToAct?.includes(index) ? 'place acts' : 'place'}>
              <SeatName lobby={lobby} seat={index} player={player} />
              {seat && (
                <p class="row muted">
                  {sentenceCase(seat.status)}, {counted(seat.packets, 'packet')}
                  {seat.run?.end && <Badge tone="bad">{sentenceCase(seat.run.end)}</Badge>}
                </p>
              )}
              {seat?.run && <Adventurer run={seat.run} />}
            </div>
          )
        })}
      </div>
    </>
  )
}
