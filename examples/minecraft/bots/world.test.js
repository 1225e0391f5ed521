import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { Vec3 } from 'vec3'
import { Bot, until } from './bot.js'
import { Mesh } from './mesh.js'

// One story: each test goes on from the one before. The border is at x = 0, and players start just east of it.
const GOLD = 1_000
const COBBLESTONE = 64
const mesh = new Mesh()
const bots = []
let east, west, ada, bob, cy
let failed = true

const step = (name, body) => test(name, async (t) => {
  if (failed) return t.skip('an earlier step failed')
  failed = true
  await body(t)
  failed = false
})

async function join(name) {
  const bot = new Bot(name, mesh.port)
  bots.push(bot)
  await bot.playing()
  return bot
}

const sees = (bot, at, block) => until(`${bot.name} to see ${block} at ${at}`, () => bot.port && bot.game.blockAt(at)?.name === block)
const holds = (bot, count) => until(`${bot.name} to hold ${count}`, () => bot.port && bot.count('cobblestone') === count)

async function build(bot, at) {
  await sees(bot, at.offset(0, -1, 0), 'grass_block')
  await bot.game._genericPlace(bot.game.blockAt(at.offset(0, -1, 0)), new Vec3(0, 1, 0), { forceLook: true })
}

/** What the store has for each player. */
async function wealth() {
  const cobblestone = ({ inventory, undelivered }) => [...Object.values(inventory), ...undelivered]
    .filter((stack) => stack.item === 'cobblestone').reduce((sum, stack) => sum + stack.count, 0)
  return Object.fromEntries((await mesh.stored('player')).map(({ name, fields }) => [name, { gold: fields.gold, items: cobblestone(fields) }]))
}

const total = (purses, what) => Object.values(purses).reduce((sum, purse) => sum + purse[what], 0)

before(async () => {
  await mesh.start(2)
  ;[east, west] = [mesh.port + 1, mesh.port + 2]
  await mesh.pin(32, 32, 'server-1')
  await mesh.pin(-32, 32, 'server-2')
  failed = false
}, { timeout: 600_000 })

after(async () => {
  bots.forEach((bot) => bot.quit())
  await mesh.stop(failed)
})

step('the lobby sends newcomers to the server that has the spawn', async () => {
  ;[ada, bob, cy] = await Promise.all(['Ada', 'Bob', 'Cy'].map(join))
  assert.deepEqual([ada.port, bob.port, cy.port], [east, east, east])
  await Promise.all([ada, bob, cy].map((bot) => holds(bot, COBBLESTONE)))
})

step('a player who walks over the border is transferred with his inventory', async () => {
  await bob.walkWestTo(-2.2, west)
  await holds(bob, COBBLESTONE)
  assert.ok(bob.game.entity.position.x <= -2 && bob.game.entity.position.x > -4, `${bob.game.entity.position}`)
})

step('players see each other across the border', async () => {
  const seenAt = (bot, other) => Object.values(bot.game.entities).filter((it) => it.username === other.name).map((it) => it.position)
  for (const [bot, other] of [[ada, bob], [bob, ada]]) {
    await until(`${bot.name} to see ${other.name} once`, () => {
      const places = seenAt(bot, other)
      return places.length === 1 && places[0].distanceTo(other.game.entity.position) < 1
    })
  }
})

const ACROSS = new Vec3(0, 4, 33)
const AT_HOME = new Vec3(-2, 4, 34)

step('a player builds on both sides of it, and both servers show that', async () => {
  for (const at of [ACROSS, AT_HOME]) {
    await build(bob, at)
    await Promise.all([ada, bob].map((bot) => sees(bot, at, 'cobblestone')))
  }
  await holds(bob, COBBLESTONE - 2)
})

step('a player digs across it, and gets the block', async () => {
  const at = new Vec3(0, 3, 31)
  await bob.game.dig(bob.game.blockAt(at), true)
  await sees(ada, at, 'air')
  await until('the block', () => bob.count('grass_block') === 1)
})

step('gold and mail reach a player on another server, and one who is offline', async () => {
  cy.quit()
  await until('Cy to be offline', async () => !(await mesh.stored('player')).find((row) => row.name === 'Cy').held)
  assert.ok(await ada.say('/pay bob 100', /You paid/))
  await bob.hears(/Ada paid you 100 gold/)
  assert.ok(await bob.say('/pay Cy 300', /You paid/))
  assert.ok(await bob.say('/mail Cy 10 see you', /You mailed/))
  cy = await join('Cy')
  await cy.hears(/Bob mailed you 10 cobblestone. see you/)
  await holds(cy, COBBLESTONE + 10)
})

step('what cannot be delivered comes back', async () => {
  assert.match(await ada.say('/pay bob 5000', /^You /), /only 900/)
  await ada.say('/mail nobody 5', /You mailed/)
  await ada.hears(/It came back/)
  await holds(ada, COBBLESTONE)
})

step('/top lists the richest', async () => {
  assert.equal(await bob.say('/top', /richest/), 'The richest: Cy 1300, Ada 900, Bob 800')
})

step('a kill -9 in the middle of trading doubles nothing, and loses nothing that was acknowledged', async (t) => {
  const dee = await join('Dee')
  await dee.walkWestTo(-2.2, west)
  const traders = [ada, bob, cy, dee]
  // A trade without an answer may or may not count, so each player's balance is known within bounds.
  const least = await wealth()
  const most = structuredClone(least)
  const acknowledged = { before: 0, after: 0 }
  let [phase, unanswered] = ['before', 0]

  async function trade(from, to, what, amount) {
    const answer = await from.say(`/${what === 'gold' ? 'pay' : 'mail'} ${to.name} ${amount}`, /^You /)
    if (answer !== null && !/^You (paid|mailed)/.test(answer)) return
    least[from.name][what] -= amount
    most[to.name][what] += amount
    if (answer === null) return void unanswered++
    most[from.name][what] -= amount
    least[to.name][what] += amount
    acknowledged[phase]++
  }

  let trading = true
  const market = Promise.all(traders.map(async (from, i) => {
    for (let n = 0; trading; n++) await trade(from, traders[(i + 1 + n % 3) % 4], n % 2 ? 'gold' : 'items', n % 2 ? 1 + n % 7 : 1)
  }))
  try {
    await Promise.race([market, until('some trades', () => acknowledged.before >= 120)])
    await mesh.kill('server-2')
    await Promise.all([bob, dee].map((bot) => bot.playing(east)))
    phase = 'after'
    await Promise.race([market, until('more trades', () => acknowledged.after >= 120)])
  } finally {
    trading = false
    await market
  }
  t.diagnostic(`${acknowledged.before + acknowledged.after} trades were acknowledged, and ${unanswered} got no answer`)
  assert.ok(unanswered > 0, 'the kill met no trade')

  // Too little may be mail on its way, but a query is not one moment, so too much is judged only once all is quiet.
  let purses
  await until('the mail to arrive', async () => {
    const [earlier, now] = [purses, (purses = await wealth())]
    return JSON.stringify(earlier) === JSON.stringify(now) && total(now, 'gold') >= 4 * GOLD && total(now, 'items') >= 4 * COBBLESTONE - 2
  })
  assert.equal(total(purses, 'gold'), 4 * GOLD)
  assert.equal(total(purses, 'items'), 4 * COBBLESTONE - 2)
  for (const bot of traders) {
    for (const what of ['gold', 'items']) {
      const [low, has, high] = [least, purses, most].map((it) => it[bot.name][what])
      assert.ok(low <= has && has <= high, `${bot.name} has ${has} ${what}, and not from ${low} to ${high}`)
    }
    await holds(bot, purses[bot.name].items)
  }
})

step('the survivor has the dead server\'s blocks, and its players stand where they stood', async () => {
  await Promise.all([ACROSS, AT_HOME].map((at) => sees(bob, at, 'cobblestone')))
  assert.ok(bob.game.entity.position.x <= -2, `${bob.game.entity.position}`)
  assert.equal(bob.count('grass_block'), 1)
})
