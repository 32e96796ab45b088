// Scopes in AT Protocol's grammar, such as `repo:local.belay.status?action=create`.

const ACTIONS = ['create', 'update', 'delete']

interface Scope {
  collection: string
  actions: string[]
}

function parse(scope: string): Scope {
  const [collection = '', query] = scope.replace(/^repo:/, '').split('?')
  const actions = new URLSearchParams(query).getAll('action')
  return { collection, actions: actions.length > 0 ? actions : ACTIONS }
}

export function permits(scopes: readonly string[], collection: string, action: string): boolean {
  return scopes
    .map(parse)
    .some((scope) => [collection, '*'].includes(scope.collection) && scope.actions.includes(action))
}

/** What both lists permit, so that a child never has more than its parent. */
export function narrowed(wanted: readonly string[], parents: readonly string[]): string[] {
  const common = wanted.map(parse).flatMap((child) =>
    parents.map(parse).flatMap((parent) => {
      const collection = child.collection === '*' ? parent.collection : child.collection
      const actions = child.actions.filter((action) => parent.actions.includes(action))
      if (![collection, '*'].includes(parent.collection) || actions.length === 0) return []
      return `repo:${collection}?${actions.map((action) => `action=${action}`).join('&')}`
    }),
  )
  return [...new Set(common)]
}
