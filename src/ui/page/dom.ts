export type Child = Node | string | false | undefined

/** An element. Strings become text nodes, so nothing stored is ever parsed as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classOrProperties: string | Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag)
  if (typeof classOrProperties === 'object') Object.assign(element, classOrProperties)
  else if (classOrProperties) element.className = classOrProperties
  fill(element, ...children)
  return element
}

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  fill(element, ...children)
  return element
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined))
}

/** Draws at the width that there is, so that a plot's labels keep their size in any window. */
export function fitted(draw: (width: number) => SVGElement): HTMLElement {
  const frame = h('div', 'plot')
  let drawnAt = 0
  new ResizeObserver(() => {
    if (frame.clientWidth === drawnAt) return
    drawnAt = frame.clientWidth
    requestAnimationFrame(() => fill(frame, draw(drawnAt)))
  }).observe(frame)
  return frame
}
