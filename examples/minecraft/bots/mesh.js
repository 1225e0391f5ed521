import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from './bot.js'

/** The first of some free ports in a row, below those that the system hands out. */
async function freePorts(count) {
  for (let first = 20_000 + (process.pid % 500) * 10; ; first += count) {
    const probes = Array.from({ length: count }, (_, i) => createServer().listen(first + i, '127.0.0.1'))
    const outcomes = await Promise.allSettled(probes.map((probe) => once(probe, 'listening')))
    await Promise.all(probes.map((probe) => new Promise((closed) => probe.close(closed))))
    if (outcomes.every((outcome) => outcome.status === 'fulfilled')) return first
  }
}

/** The example as `start` runs it, in a folder and on ports of its own. */
export class Mesh {
  data = mkdtempSync(join(tmpdir(), 'meshkeep-minecraft-'))

  async start(servers) {
    this.port = await freePorts(servers + 2)
    this.url = `http://127.0.0.1:${this.port + servers + 1}`
    // The user's settings describe a mesh that matters, and must not reach one that is there to be broken.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MESHKEEP_'))
    const env = {
      ...Object.fromEntries(inherited),
      // Four JVMs share a small machine for a minute, which the optimising compiler would spend on itself.
      JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1', MESHKEEP_WORKER_TIMEOUT: '15s',
      MINECRAFT_HOST: '127.0.0.1', MINECRAFT_PORT: this.port, MINECRAFT_DATA: this.data, MESHKEEP_PORT: new URL(this.url).port,
    }
    this.process = spawn(join(import.meta.dirname, '../start'), [servers], { env, stdio: ['ignore', 'pipe', 'inherit'] })
    this.ended = once(this.process, 'exit')
    for await (const line of createInterface(this.process.stdout)) {
      console.log(line)
      // Maven leaves colour codes at the start of the line.
      if (line.includes('Join ')) return
    }
    throw new Error('the example did not start')
  }

  async call(path, body) {
    const headers = { Authorization: `Bearer ${readFileSync(join(this.data, 'mesh/token'), 'utf8').trim()}` }
    const answer = await fetch(this.url + path, { ...(body && { method: 'POST', body: JSON.stringify(body) }), headers, signal: AbortSignal.timeout(60_000) })
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`)
    return answer.json()
  }

  async stored(type) {
    return (await this.call(`/api/store/query?type=${type}&limit=10000`)).rows
  }

  /** Gives the region with this centre to a server, where the planner would choose freely. */
  async pin(x, z, workerId) {
    const region = async () => (await this.call('/api/state')).containers.find(({ center }) => center[0] === x && center[2] === z)
    await this.call('/api/containers/pin', { containerId: (await until('the region', region)).id, workerId })
    await until(`${workerId} to have the region`, () => region().then((it) => it.worker === workerId && it.state === 'active'))
  }

  /** It freezes wherever it is, and dies once its players have sent their next commands. */
  async kill(name) {
    const pid = Number(readFileSync(join(this.data, `${name}.pid`)))
    process.kill(pid, 'SIGSTOP')
    await sleep(300)
    process.kill(pid, 'SIGKILL')
  }

  async stop(keepLogs) {
    this.process?.kill()
    await this.ended
    if (keepLogs) console.error(`The logs are in ${this.data}`)
    else rmSync(this.data, { recursive: true })
  }
}
