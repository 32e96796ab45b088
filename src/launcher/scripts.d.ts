// The build inlines these files as text.
declare module '*.sh' {
  const text: string
  export default text
}

declare module '*.pl' {
  const text: string
  export default text
}

declare module '*.ps1' {
  const text: string
  export default text
}
