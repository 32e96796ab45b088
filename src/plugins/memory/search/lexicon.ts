/** Built on first use, so that an event which searches nothing does not pay for it. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= build())
}

export const stopwords = lazy(
  () =>
    new Set(
      `a about after again all also am an and any are aren as at be because been before being both
       but by can cannot could couldn d did didn do does doesn doing don done during each for from
       had hadn has hasn have haven having he her here hers herself him himself his how i if in into
       is isn it its itself just ll m me might more most much must my myself no nor not of on or
       other our ours please re s shall she should shouldn so some such t than that the their theirs
       them themselves then there these they this those to too us ve very was wasn we were weren
       what when where whether which while who whom whose why will with would wouldn you your yours
       yourself`.split(/\s+/),
    ),
)

/** From an irregular form to its base, for the verbs of programming talk. */
export const irregulars = lazy(() => {
  const families = `break,broke,broken build,built catch,caught choose,chose,chosen find,found
    freeze,froze,frozen get,got give,gave,given go,went,gone,goes,going hang,hung hide,hid,hidden
    hold,held index,indices keep,kept know,knew,known lose,lost make,made mean,meant
    overwrite,overwrote,overwritten override,overrode,overridden rebuild,rebuilt
    rewrite,rewrote,rewritten run,ran say,said see,saw,seen send,sent show,shown take,took,taken
    throw,threw,thrown use,used,using write,wrote,written`
  const pairs = families.split(/\s+/).flatMap((family) => {
    const [base = '', ...forms] = family.split(',')
    return forms.map((form): [string, string] => [form, base])
  })
  return new Map(pairs)
})

/** Words of any programming talk. A small store cannot tell from its counts that they are common. */
export const EVERYDAY = `able above actually add ahead allow already always another anything api app
  application around ask available away back bad below best better between big branch break bug
  build bump button call case change check class clean clear code come command comment commit
  component config continue correct create current data day default delete dependency describe diff
  different directory doc documentation down easy edit empty end endpoint enough error even every
  everything exactly example exist expect explain fail failure feature few field file find fine
  finish first fix flag folder follow format function generate get give go good great handle happen
  hello help hey hi hmm idea implement import improve info input inside instead issue js keep kind know large last
  later less let library like line link list little log long look lot main make many maybe mean merge
  message method minute missing module move name need never new next nice nothing now number off ok
  okay old once one only open option out output over own package page part pass place plan point
  possible pr print problem project pull push put quick read readme ready real really refactor
  release remove rename replace repo request result return review right run same say script second
  section see seem send server service set setup short show simple since small something sometimes
  src start step still stop string support sure switch take tell test text thank thing think three
  through time today tomorrow try ts tsx turn two type under until up update use user value variable
  version want way week well without work write wrong yes yesterday yet
  argument array bash boolean css git github html http java javascript json loop node npm object
  parameter python redo revert rust sql typescript typo undo unit unused url wait`
