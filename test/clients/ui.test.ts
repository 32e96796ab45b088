import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isInstalled } from '../rig/index.ts'
import { guarded, ONE_SHOT, Session, wired } from '../support/session.ts'
import { addCommands, startUi } from '../support/ui.ts'
import { play } from './play.ts'

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

const PATIENT = { timeout: 30_000 }

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find(existsSync)

/** Fails the test on any error in the page, and on any request that leaves its origin. */
async function opened(box, options) {
  const { link, stop } = await startUi(box)
  const browser = await chromium.launch({ executablePath, env: box.env })
  const page = await browser.newPage(options)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on(
    'console',
    (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
  )
  page.on('request', (sent) => sent.url().startsWith(link.origin) || faults.push(sent.url()))
  onTestFinished(async () => {
    await browser.close()
    stop()
    expect(faults).toEqual([])
  })
  page.setDefaultTimeout(30_000)
  await page.goto(link.href)
  await page.getByRole('link', { name: 'Health' }).waitFor()
  // A button can show its new label while it is still busy, and a busy one ignores keys.
  const button = (name) => page.getByRole('button', { name, exact: true, disabled: false })
  return { page, browser, link, button, stop }
}

describe.skipIf(!executablePath)('in Chromium (skipped unless it is on PATH)', () => {
  test('the link opens one browser, which survives a reload, and empty views say what to do', async () => {
    const { page, browser, link } = await opened(await wired(ONE_SHOT))
    expect(page.url()).not.toContain('token')
    await page.reload()
    expect(await page.locator('.empty').innerText()).toContain('belay doctor')
    expect(await page.context().cookies()).toEqual([])

    const stranger = await browser.newPage()
    await stranger.goto(link.href)
    expect(await stranger.locator('.empty').innerText()).toContain('has been used')
  })

  test('stored markup is shown as text, and no view overflows a narrow window', async () => {
    const box = await guarded(ONE_SHOT)
    await new Session(box).learn(`checkout_test raced the Redis lock. ${MARKUP}`)
    const later = new Session(box, 'codex')
    await later.recall()
    await later.shell(`make deploy NOTE='${MARKUP}'`)
    const { page } = await opened(box, { viewport: { width: 380, height: 800 } })
    const width = () => page.evaluate(() => document.documentElement.scrollWidth)

    expect(await page.locator('.bad .call').innerText()).toContain(MARKUP)
    expect(await page.locator('.recall article').innerText()).toContain(MARKUP)
    expect(await page.locator('.day').innerText()).toContain(new Date().getFullYear())
    expect(await page.locator('main img, main b').count()).toBe(0)
    expect(await width()).toBe(380)
    await page.keyboard.press('2')
    expect(await page.locator('.memories article').innerText()).toContain(MARKUP)
    expect(await page.locator('main img, main b').count()).toBe(0)
    expect(await width()).toBe(380)
    await page.keyboard.press('3')
    expect(await page.getByRole('row', { name: 'Claude Code' }).innerText()).toMatch(/\d+ ms/)
    expect(await page.locator('.plot circle').count()).toBeGreaterThan(0)
    expect(await width()).toBe(380)
  })

  test('a lesson is found, pinned, edited and forgotten by keyboard alone', async () => {
    const box = await wired(ONE_SHOT)
    await box.belay(['lesson', 'add', 'Check the migrations first', '--when', 'git push'])
    await box.belay(['memory', 'add', 'Prices are kept in cents'])
    const lessons = async () => JSON.parse((await box.belay(['lesson', 'list', '--json'])).stdout)
    const { page, button } = await opened(box)
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key)
    }

    await press('2')
    await page.getByText('in cents').waitFor()
    await press('/')
    await page.keyboard.type('migration')
    await page.getByText('in cents').waitFor({ state: 'detached' })
    await press('Escape', 'j', 'p')
    expect(await page.getByLabel('Search').inputValue()).toBe('migration')
    expect(await page.locator('mark').innerText()).toBe('migrations')
    await button('Unpin').waitFor()
    await press('e')
    await page.getByLabel('Text').fill('')
    await press('Tab', 'Tab', 'Tab', 'Enter')
    expect(await page.getByRole('alert').innerText()).toContain('no text')
    await page.getByLabel('Text').fill('Check the migrations twice')
    await press('Tab', 'Tab', 'Tab', 'Enter')
    await button('Unpin').waitFor()
    expect(await lessons()).toMatchObject([
      { text: 'Check the migrations twice', pinned: true, when: 'git push' },
    ])

    await press('f', 'Shift+Tab', 'Enter')
    await page.getByText('Nothing matches').waitFor()
    expect(await lessons()).toEqual([])
  })

  test('an edit shows a change that was made meanwhile, and keeps the draft', async () => {
    const box = await wired(ONE_SHOT)
    const json = async (...args) => JSON.parse((await box.belay([...args, '--json'])).stdout)
    const { id } = await json('lesson', 'add', 'Build first')
    const { page, button } = await opened(box)
    const click = (name) => button(name).click()
    await page.keyboard.press('2')
    await click('Edit')
    await page.getByLabel('Text').fill('My draft')
    await box.belay(['lesson', 'add', 'Build first', '--severity', 'high'])
    await box.belay(['memory', 'edit', id, 'Their text'])
    await click('Save')
    expect(await page.getByRole('alert').innerText()).toContain('nothing was saved')
    expect(await page.locator('article .said').innerText()).toBe('Their text')
    expect(await page.getByLabel('Text').inputValue()).toBe('My draft')

    await click('Save')
    await button('Pin').waitFor()
    expect(await json('memory', 'show', id)).toMatchObject({ text: 'My draft', severity: 'high' })
  })

  test('a search keeps an open edit, a card keeps its code, and a double click forgets once', async () => {
    const box = await wired(ONE_SHOT)
    const code = 'if (late) {\n  retry()\n}'
    const added = await box.belay([
      'memory',
      'add',
      '--json',
      `Retries:\n\`\`\`ts\n${code}\n\`\`\``,
    ])
    const { page, button } = await opened(box)
    await page.keyboard.press('2')
    expect(await page.locator('article pre').innerText()).toBe(code)
    expect(await page.locator('article .id').innerText()).toBe(JSON.parse(added.stdout).id)

    await button('Edit').click()
    await page.getByLabel('Text').fill('My draft')
    await page.getByLabel('Search').fill('absent')
    await page.getByText('Nothing matches').waitFor()
    expect(await page.getByLabel('Text').inputValue()).toBe('My draft')
    await page.getByLabel('Search').fill('')
    await button('Cancel').click()

    await button('Forget').dblclick()
    await button('Forget for good').dblclick()
    await page.getByText('Nothing here yet').waitFor()
    expect(await page.getByRole('alert').count()).toBe(0)
  })

  test('a link opens its own session, however old, and new steps leave the reader alone', async () => {
    const box = await guarded(ONE_SHOT)
    await new Session(box).learn()
    const session = new Session(box)
    await session.recall()
    await session.stop(`The lock again.\n${'Another line.\n'.repeat(80)}`)
    await new Session(box, 'codex').prompt('Something newer')
    const { page, button, link, stop } = await opened(box)
    const where = { host: session.host, session: session.id, limit: '1' }
    await page.goto(`${link.origin}/sessions?${new URLSearchParams(where)}`)
    expect(await page.locator('.detail h2').innerText()).toContain('flaky again')
    const scrollTop = () => page.locator('.pane').evaluate((pane) => pane.scrollTop)

    await button('Supersede').click()
    await page.getByLabel('Text').fill('The lock is gone')
    const before = await scrollTop()
    await session.prompt('Ship it')
    await session.shell('make deploy')
    await page.getByText('CI deploys.').waitFor()
    await page.keyboard.type(' since May')
    expect(await page.getByLabel('Text').inputValue()).toBe('The lock is gone since May')
    expect(await scrollTop()).toBe(before)
    await button('Save').click()
    await page.getByText('superseded by').waitFor()

    await button('New steps ↓').click()
    await session.stop('CI will ship it.')
    await page.getByText('CI will ship it.').waitFor()
    const last = page.locator('.timeline > li').last()
    const { y, height } = await last.boundingBox()
    expect(y + height).toBeLessThan(page.viewportSize().height)
    await button('Stops').click()
    await expect
      .poll(() => page.locator('.label strong').allInnerTexts(), PATIENT)
      .toEqual(['Denied'])

    stop()
    expect(await page.getByRole('alert').innerText()).toContain('not answering')
  })

  test('earlier steps load above the reader and stay true, and a question shows in the title', async () => {
    const box = await wired(ONE_SHOT)
    const session = new Session(box, 'claude-code', { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } })
    await session.learn()
    await addCommands(box, { host: session.host, session: session.id }, 250)
    const { page, button } = await opened(box)
    const first = page.getByText('echo 50', { exact: true })
    await button('Show earlier steps').scrollIntoViewIfNeeded()
    const { y } = await first.boundingBox()
    await button('Show earlier steps').click()
    await page.getByText('Raising LOCK_TTL').waitFor()
    expect((await first.boundingBox()).y).toBeCloseTo(y, -1)

    await box.belay(['memory', 'forget', '--all', '--yes'])
    await page.getByText('Raising LOCK_TTL').waitFor({ state: 'detached' })
    expect(await page.locator('.call').count()).toBe(250)

    box.write('project/draft.ts', 'a day of work')
    await session.shell('git clean -fd')
    await page.locator('.detail').getByText('Needs permission').waitFor()
    await expect.poll(() => page.title(), PATIENT).toContain('(1 waiting)')
  })

  test.runIf(isInstalled('claude-code'))(
    'it follows a real agent, shows its diff and undoes it',
    async () => {
      const box = await guarded()
      box.write('project/cart.ts', 'const total = 1\n')
      box.write('project/.env', 'GREETING=plain-words\n')
      box.write(
        'project/tidy.pl',
        "unlink '.env'; open F, '>cart.ts'; print F qq(const total = 2\\n);",
      )
      const gate = join(box.home, 'go-on')
      const { page, button } = await opened(box)
      const steps = [
        { shell: 'perl tidy.pl' },
        { shell: `perl -e 'sleep 1 until -e "${gate}"'` },
        { shell: 'make deploy' },
        { say: 'The cart is tidy.' },
      ]
      const run = play(box, 'claude-code', steps, { prompt: 'Tidy the cart' })

      await page.locator('.running').getByText('go-on').waitFor({ timeout: 120_000 })
      await page.getByRole('link', { name: '1 working' }).waitFor()
      expect(await page.locator('.prompt .said').innerText()).toBe('Tidy the cart')
      for (const name of ['.env', 'cart.ts']) await page.locator('summary').getByText(name).click()
      await page.getByText('its text is hidden').waitFor()
      expect(await page.locator('tr.added').innerText()).toContain('const total = 2')
      expect(await page.content()).not.toContain('plain-words')

      box.write(gate, '')
      await run
      await page.getByText('The cart is tidy.').waitFor()
      await page.getByRole('link', { name: '1 working' }).waitFor({ state: 'detached' })
      expect(await page.locator('.bad .call').innerText()).toContain('make deploy')
      expect(await page.locator('tr.added').isVisible()).toBe(true)

      await button('Undo').click()
      await button('Put back 2 files').click()
      await button('Redo').waitFor()
      expect(box.read('project/cart.ts')).toBe('const total = 1\n')
      expect(box.read('project/.env')).toBe('GREETING=plain-words\n')
      await page.keyboard.press('Enter')
      await button('Put back 2 files').click()
      await button('Undo').waitFor()
      expect(box.read('project/cart.ts')).toBe('const total = 2\n')
    },
  )

  test('the theme follows the system until it is switched', async () => {
    const { page } = await opened(await wired(ONE_SHOT), { colorScheme: 'dark' })
    const red = () =>
      page.evaluate(() =>
        Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)),
      )
    expect(await red()).toBeLessThan(50)
    await page.keyboard.press('t')
    await page.reload()
    expect(await red()).toBeGreaterThan(200)
  })
})
