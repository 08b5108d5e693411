import type { JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { Account } from '../ui/Account.js'
import { Amount, type Unit } from '../ui/Amount.js'
import { Badge } from '../ui/Badge.js'
import type { Wallet } from './createWallet.js'

type Props = {
  wallet: Wallet
  nickname?: string | undefined
  token: Unit | undefined
  /** The balance is read again whenever this changes. */
  asOf?: string
}

export function WalletLine({ wallet, nickname, token, asOf }: Props): JSX.Element {
  const [balance, setBalance] = useState<bigint | null>(null)
  useEffect(() => {
    let isLatest = true
    const show = (tokens: bigint | null): unknown => isLatest && setBalance(tokens)
    wallet.readTokens().then(show, () => show(null))
    return () => {
      isLatest = false
    }
  }, [wallet, asOf])

  return (
    <div class="row play-wallet">
      <Badge tone="warn">Throwaway wallet</Badge>
      <Account address={wallet.address} nickname={nickname} />
      {token && balance !== null && (
        <span>
          holds <Amount value={balance} token={token} />
        </span>
      )}
      <span class="muted">Its key is kept in this browser, unprotected. Never send it anything of value.</span>
    </div>
  )
}
