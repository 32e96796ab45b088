// Keeps the secrets that a command prints from the model.
import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: 'redact-output',
  needs: [{ event: 'post-tool', effect: 'output', to: 'keep secrets from the model' }],
  hooks: {
    'post-tool': {
      match: ['execute'],
      run: async ({ output = '' }, { redact }) => {
        const redacted = await redact(output)
        if (redacted !== output) return { output: redacted }
      },
    },
  },
})
