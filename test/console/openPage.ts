import axe from 'axe-core'
import { expect, onTestFinished } from 'vitest'

/**
 * A new visitor's tab. The test fails if it logs an error, opens a dialog, or asks anything of another origin.
 * `prepare` is given the page before it loads.
 */
export async function openPage(browser, origin, path, { prepare, ...options } = {}) {
  const page = await browser.newPage(options)
  page.setDefaultTimeout(60_000)
  const faults = []
  const sockets = []
  const checkOrigin = (url) => url.replace(/^ws/, 'http').startsWith(`${origin}/`) || faults.push(`Asked for ${url}`)
  page.on('request', (request) => checkOrigin(request.url()))
  page.on('websocket', (socket) => sockets.push(socket) && checkOrigin(socket.url()))
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('dialog', (dialog) => faults.push(`A dialog: ${dialog.message()}`))
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
  onTestFinished(async () => {
    await page.close()
    expect(faults).toEqual([])
  })
  await prepare?.(page)
  await page.goto(`${origin}/#${path}`)

  return {
    page,
    sockets,
    card: (name) => page.getByRole('region', { name }),
    /** Goes to another page of the console, and waits until all its parts have loaded. */
    async visit(next) {
      await page.evaluate(async (hash) => {
        location.hash = hash
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
      }, next)
      await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'))
    },
    /** What axe finds, as `[rule, element]`. */
    async violations(rules) {
      if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source)
      const options = { resultTypes: ['violations'], ...(rules && { runOnly: rules }) }
      const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options)
      return violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary])
    },
  }
}
