/** The records that Codex leaves when its user approves the hooks, which takes a terminal. */
export function codexApproval(box) {
  const events = Object.keys(JSON.parse(box.read('.codex/hooks.json')).hooks)
  const records = events.map((event) => {
    const place = `${box.home}/.codex/hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}`
    return `[hooks.state."${place}:0:0"]\ntrusted_hash = "sha256:0"\n`
  })
  return records.join('')
}
