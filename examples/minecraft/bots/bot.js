import { setTimeout as sleep } from 'node:timers/promises'
import mineflayer from 'mineflayer'

const PATIENCE_MS = 60_000

/** Waits until a check gives something true, and gives that. */
export async function until(what, check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const result = await check()
    if (result) return result
  }
  throw new Error(`waited in vain for ${what}`)
}

/** A player who follows transfers, as Minecraft's own client does, and joins the lobby again when the connection breaks. */
export class Bot {
  heard = []
  /** The port of the server on which it plays, or null between two. */
  port = null
  #quit = false

  constructor(name, lobbyPort) {
    this.name = name
    this.lobbyPort = lobbyPort
    this.#connect(lobbyPort, false)
  }

  #connect(port, isTransfer) {
    if (this.#quit) return
    const game = mineflayer.createBot({
      host: '127.0.0.1', port, username: this.name, version: '1.21.11', auth: 'offline', hideErrors: true, logErrors: false,
    })
    this.game = game
    const client = game._client
    const write = client.write.bind(client)
    client.write = (name, packet) => write(name, name === 'set_protocol' && isTransfer ? { ...packet, nextState: 3 } : packet)
    let ended = false
    const end = (next) => {
      if (ended) return
      ended = true
      this.port = null
      game.end()
      setTimeout(() => this.#connect(next ?? this.lobbyPort, next !== undefined), next ? 0 : 500)
    }
    client.on('transfer', (packet) => end(packet.port))
    game.on('end', () => end())
    game.on('error', () => end())
    game.on('messagestr', (text) => this.heard.push(text))
    game.once('spawn', () => { if (!ended) this.port = port })
  }

  playing(port) {
    return until(`${this.name} to play on ${port ?? 'any server'}`, () =>
      this.port && this.port === (port ?? this.port) && this.game.blockAt(this.game.entity.position))
  }

  /** Gives the first line that matches from now on, or null if the connection ends first. */
  async say(command, answer) {
    await this.playing()
    const { game } = this
    const from = this.heard.length
    game.chat(command)
    const line = () => this.heard.slice(from).find((text) => answer.test(text))
    await until(`an answer to ${this.name}'s ${command}`, () => line() || this.game !== game || !this.port)
    return line() ?? null
  }

  hears(pattern) {
    return until(`${this.name} to hear ${pattern}`, () => this.heard.some((text) => pattern.test(text)))
  }

  count(item) {
    return this.game.inventory.items().filter((stack) => stack.name === item).reduce((sum, stack) => sum + stack.count, 0)
  }

  async walkWestTo(x, port) {
    const { game } = this
    await game.look(Math.PI / 2, 0, true)
    game.on('physicsTick', () => game.setControlState('forward', game.entity.position.x > x))
    await this.playing(port)
  }

  quit() {
    this.#quit = true
    this.game.end()
  }
}
