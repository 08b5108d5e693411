import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'

function findChromium() {
  const { CHROMIUM_PATH, PATH = '' } = process.env
  const candidates = CHROMIUM_PATH ? [CHROMIUM_PATH] : PATH.split(delimiter).map((folder) => join(folder, 'chromium'))
  const where = CHROMIUM_PATH ? `at CHROMIUM_PATH, ${CHROMIUM_PATH}` : 'on PATH'
  const advice = `There is no chromium ${where}. Run \`apt-get install chromium\`, or set CHROMIUM_PATH.`
  return candidates.find((file) => existsSync(file)) ?? expect.fail(advice)
}

/** The machine's Chromium, for the caller to close. */
export function startBrowser() {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update']
  return chromium.launch({ executablePath: findChromium(), args })
}

/** The same, until the end of the test. */
export async function launchBrowser() {
  const browser = await startBrowser()
  onTestFinished(() => browser.close())
  return browser
}
