import type { HubIdentity } from '../../db/bindDatabase.js'
import type { NoticeDetails } from '../../db/noticeTables.js'
import { withoutUrls } from '../../engine/withoutUrls.js'
import { defuse } from './defuse.js'
import type { Watch } from './watches.js'

/** `notices` are the first of `count`. */
export type Message = HubIdentity & { id: string; watch: Watch; count: number; notices: NoticeDetails[] }

const MAX_LINES = 10
/** Discord refuses a message of over 2,000 characters. This leaves room for the first line and the last two. */
const MAX_LINES_LENGTH = 1650
const SUPPRESS_EMBEDS = 4

const defuseAll = (details: NoticeDetails): NoticeDetails =>
  Object.fromEntries(
    Object.entries(details).map(([name, value]) => [
      name,
      typeof value === 'string' ? defuse(withoutUrls(value)) : value,
    ]),
  )

/** The body of a request, which Slack, Discord and a program can each read. */
export function formatMessage({ id, chainId, hub, watch, count, notices: given }: Message): string {
  const { kind, titles, describe, alert } = watch
  const notices = given.map(defuseAll)
  const lines = notices.slice(0, MAX_LINES).map(describe)
  while (lines.join('\n').length > MAX_LINES_LENGTH) lines.pop()
  const text = [
    `${count === 1 ? titles[0] : `${count} ${titles[1]}`} (hub ${hub} on chain ${chainId}).`,
    ...lines,
    ...(count > lines.length ? [`And ${count - lines.length} more.`] : []),
    `See ${alert} in Potkeeper’s runbook.`,
  ].join('\n')
  const forSlack = { text, mrkdwn: false }
  const forDiscord = { content: text, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS }
  return JSON.stringify({ id, kind, chainId, hub, count, notices, ...forSlack, ...forDiscord })
}
