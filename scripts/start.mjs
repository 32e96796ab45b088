// `npm start`: runs the built command, and its demo if no other is named.
if (process.argv.length === 2) process.argv.push('demo')
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD)
await import('../dist/belay.cjs')
