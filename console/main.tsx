import './styles/base.css'
import './styles/parts.css'
import './styles/shell.css'
import './styles/tables.css'
import './styles/match.css'
import './styles/cards.css'
import './styles/bracket.css'
import { render } from 'preact'
import { App } from './shell/App.js'

render(<App />, document.getElementById('app') ?? document.body)
