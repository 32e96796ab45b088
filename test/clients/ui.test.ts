import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { describe, expect, onTestFinished, test } from 'vitest'
import { guarded, ONE_SHOT, Session, wired } from '../support/session.ts'
import { startUi } from '../support/ui.ts'

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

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
  return { page, browser, link }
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
    expect(await page.locator('.cited').innerText()).toContain(MARKUP)
    expect(await width()).toBe(380)
    await page.locator('.cited').click()
    expect(await page.locator('article').innerText()).toContain(MARKUP)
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
    const { page } = await opened(box)
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key)
    }

    await press('2')
    await page.getByText('in cents').waitFor()
    await press('/')
    await page.keyboard.type('migration')
    await page.getByText('in cents').waitFor({ state: 'detached' })
    await press('Escape', 'j', 'p')
    await page.getByRole('button', { name: 'Unpin' }).waitFor()
    await press('e')
    await page.getByLabel('Text').fill('')
    await press('Tab', 'Tab', 'Tab', 'Enter')
    expect(await page.getByRole('alert').innerText()).toContain('no text')
    await page.getByLabel('Text').fill('Check the migrations twice')
    await press('Tab', 'Tab', 'Tab', 'Enter')
    await page.getByRole('button', { name: 'Unpin' }).waitFor()
    expect(await lessons()).toMatchObject([
      { text: 'Check the migrations twice', pinned: true, when: 'git push' },
    ])

    await press('f', 'Shift+Tab', 'Enter')
    await page.getByText('Forgotten.').waitFor()
    expect(await lessons()).toEqual([])
  })

  test('an edit shows a change that was made meanwhile, and keeps the draft', async () => {
    const box = await wired(ONE_SHOT)
    const json = async (...args) => JSON.parse((await box.belay([...args, '--json'])).stdout)
    const { id } = await json('lesson', 'add', 'Build first')
    const { page } = await opened(box)
    const click = (name) => page.getByRole('button', { name, exact: true }).click()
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
    await page.getByRole('button', { name: 'Pin', exact: true }).waitFor()
    expect(await json('memory', 'show', id)).toMatchObject({ text: 'My draft', severity: 'high' })
  })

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
