import { Component, type ComponentChildren } from 'preact'

type Props = { instead: ComponentChildren; children: ComponentChildren }

/** Shows `instead` if its children throw. A new `key` gives them another try. */
export class Guarded extends Component<Props, { hasFailed?: boolean }> {
  static override getDerivedStateFromError = (): object => ({ hasFailed: true })

  override render(): ComponentChildren {
    return this.state.hasFailed ? this.props.instead : this.props.children
  }
}
