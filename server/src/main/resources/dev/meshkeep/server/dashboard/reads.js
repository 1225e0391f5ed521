// Answers that a view keeps current. A view calls tick() while it is open, so nothing is asked for one that is not.

/** An answer that is slow to come is asked for less often. */
const REST_FACTOR = 4;
const RETRY_MS = 1_000;

export class Read {
  /** The last answer. It outlasts a failure that may pass. */
  value;
  error;
  loading = false;
  #load;
  #onChange;
  #everyMs;
  #argument;
  #turn = 0;
  #restUntil = 0;
  #dueAt = Infinity;

  constructor(load, onChange, everyMs = Infinity) {
    this.#load = load;
    this.#onChange = onChange;
    this.#everyMs = everyMs;
    /** Ends with the first answer or failure. */
    this.first = this.refresh();
  }

  /** Asks now. A late answer to an earlier request is dropped. */
  async refresh(argument) {
    const [turn, began] = [++this.#turn, performance.now()];
    this.#argument = argument;
    this.loading = true;
    const { value, error } = await this.#load(argument).then((answer) => ({ value: answer }), (failure) => ({ error: failure }));
    if (turn !== this.#turn) return;
    const now = performance.now();
    if (!error?.mayPass) this.value = value;
    this.error = error;
    this.loading = false;
    this.#restUntil = now + (error ? 0 : REST_FACTOR * (now - began));
    this.#dueAt = now + (error?.mayPass ? RETRY_MS : this.#everyMs);
    this.#onChange();
  }

  /** Asks from the start, once it has rested. */
  expire() {
    this.#argument = undefined;
    this.#dueAt = 0;
  }

  tick() {
    if (!this.loading && performance.now() >= Math.max(this.#dueAt, this.#restUntil)) this.refresh(this.#argument);
  }
}

/** A list that comes in pages. Its value is the last page, with `rows` of all so far and how many of them it `added`. */
export class Pages extends Read {
  constructor(loadPage, member, onChange, everyMs = Infinity) {
    super(async (earlier) => {
      const page = await loadPage(earlier?.after);
      return { ...page, rows: [...(earlier?.rows ?? []), ...page[member]], added: page[member].length };
    }, onChange, everyMs);
  }

  /** Whether it has found nothing in the last page, and goes on by itself. */
  get searching() {
    return !this.error && this.value?.added === 0 && !!this.value.after;
  }

  more() {
    this.refresh(this.value);
  }

  tick() {
    if (!this.loading && this.searching) this.more();
    else super.tick();
  }
}
