import { type CallOptions, Code } from "@connectrpc/connect";
import { TurnstoneError, typed } from "./errors.js";

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [25, 500];
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The attempts of one call: what ends each, and the waits between them. */
export class Attempts {
  readonly #patienceMs: number;
  readonly #callerSignal: AbortSignal | undefined;
  readonly #deadline: number;
  #present = new AbortController();
  #backOffMs = FIRST_WAIT_MS;
  #giveUpTime = Infinity;

  constructor(patienceMs: number, { signal, timeoutMs = 0 }: CallOptions) {
    this.#patienceMs = patienceMs;
    this.#callerSignal = signal;
    this.#deadline = timeoutMs > 0 ? performance.now() + timeoutMs : Infinity;
    signal?.addEventListener("abort", this.#abort);
  }

  /** Closes the present attempt's request. */
  readonly #abort = () => this.#present.abort();

  /** For the present attempt's transport. */
  get signal(): AbortSignal {
    return this.#present.signal;
  }

  /** Awaits a step of the present attempt. A server that is silent for `limitMs` counts as an unavailable one. */
  async within<T>(limitMs: number, step: () => Promise<T>): Promise<T> {
    const leftMs = this.#deadline - performance.now();
    const timeUp = () =>
      leftMs <= limitMs
        ? new TurnstoneError(Code.DeadlineExceeded, "The call's deadline has passed.")
        : new TurnstoneError(Code.Unavailable, "The server does not answer.");
    this.#throwIfCancelled();
    if (leftMs <= 0) throw timeUp();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(timeUp()), Math.min(limitMs, leftMs, LONGEST_TIMER_MS));
    });
    try {
      return await Promise.race([step(), silence]);
    } catch (error) {
      this.#throwIfCancelled();
      throw typed(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Waits until it is time for the next attempt, or throws `failure` if there is to be none. */
  async retryAfter(failure: unknown): Promise<void> {
    if (!(failure instanceof TurnstoneError && failure.willPass)) throw failure;
    const now = performance.now();
    this.#giveUpTime = Math.min(this.#giveUpTime, now + this.#patienceMs, this.#deadline);
    const waitMs = this.#backOffMs * (1 + Math.random()) + (failure.retryAfterMs ?? 0);
    this.#backOffMs = Math.min(2 * this.#backOffMs, LONGEST_WAIT_MS);
    if (now + waitMs > this.#giveUpTime) throw failure;
    this.#abort();
    this.#present = new AbortController();
    this.#throwIfCancelled();
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, waitMs);
      this.signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
    });
  }

  /** After a success, the next failure gets the whole patience again. */
  startOver(): void {
    this.#backOffMs = FIRST_WAIT_MS;
    this.#giveUpTime = Infinity;
  }

  end(): void {
    this.#callerSignal?.removeEventListener("abort", this.#abort);
    this.#abort();
  }

  #throwIfCancelled() {
    const signal = this.#callerSignal;
    if (signal?.aborted) throw new TurnstoneError(Code.Canceled, "The call was cancelled.", { cause: signal.reason });
  }
}
