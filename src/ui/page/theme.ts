const KEY = 'theme'
const { style } = document.documentElement

export function restoreTheme(): void {
  style.colorScheme = localStorage.getItem(KEY) ?? ''
}

export function switchTheme(): void {
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  style.colorScheme = (style.colorScheme || preferred) === 'dark' ? 'light' : 'dark'
  localStorage.setItem(KEY, style.colorScheme)
}
