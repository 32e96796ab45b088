import { QueryClientProvider } from '@tanstack/preact-query'
import { render } from 'preact'
import { messageOf } from '../../core/errors.ts'
import { enter } from './api.ts'
import { App } from './app.tsx'
import { onKey } from './keys.tsx'
import { follow, queries, start } from './live.ts'
import { Empty } from './parts.tsx'
import { restoreTheme } from './theme.ts'

restoreTheme()
addEventListener('keydown', onKey)
// A new link that is pasted into this tab changes only the hash.
addEventListener('hashchange', () => location.reload())

try {
  await enter()
  await start()
  const page = (
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  )
  render(page, document.body)
  follow()
} catch (error) {
  render(<Empty title={messageOf(error)} advice="Run `belay ui` for a new link." />, document.body)
}
