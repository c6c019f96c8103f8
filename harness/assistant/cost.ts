import type { CalledConfig } from "../config/assistants.ts";
import type { MarginbenchError } from "../support/errors.ts";
import type { Budget } from "../transport/budget.ts";
import type { Prompt } from "./backend.ts";

const BYTES_A_TOKEN = 4;
const TYPICAL_REPLY_TOKENS = 300;

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

/** A rough guess, since only the service can count its own tokens. */
export function estimateTokens(assistant: CalledConfig, { system = "", message }: Prompt): Tokens {
  const limit = "maxTokens" in assistant ? assistant.maxTokens : undefined;
  const reasoningLimit = assistant.type === "openai" ? assistant.maxCompletionTokens : undefined;
  return {
    input: Math.ceil((Buffer.byteLength(system) + Buffer.byteLength(message)) / BYTES_A_TOKEN),
    output: Math.min(TYPICAL_REPLY_TOKENS, limit ?? reasoningLimit ?? TYPICAL_REPLY_TOKENS),
  };
}

/** Undefined when the config gives no price. */
export function costInUsd({ price }: CalledConfig, { input, output }: Tokens, batched: boolean): number | undefined {
  return price && ((input * price.input + output * price.output) / 1e6) * (batched ? 0.5 : 1);
}

export interface Usage extends Tokens {
  readonly calls: number;
  /** Replies that came with no token count. */
  readonly uncounted: number;
  readonly usd: number | undefined;
}

/** One assistant's spending in one run. */
export class Meter {
  readonly #assistant: CalledConfig;
  readonly #budget: Budget;
  readonly #used = { calls: 0, input: 0, output: 0, uncounted: 0, usd: 0 };

  constructor(assistant: CalledConfig, budget: Budget) {
    this.#assistant = assistant;
    this.#budget = budget;
  }

  get usage(): Usage {
    return { ...this.#used, usd: this.#assistant.price && this.#used.usd };
  }

  /** Sets a call's estimated cost aside, or returns why the budget has no room for it. */
  reserve(prompt: Prompt, batched: boolean): Tokens | MarginbenchError {
    const guess = estimateTokens(this.#assistant, prompt);
    const counted = this.#used.calls - this.#used.uncounted;
    // Replies already seen predict the next one better than the guess.
    const estimate = counted > 0 ? { input: guess.input, output: Math.ceil(this.#used.output / counted) } : guess;
    const [tokens, usd] = [estimate.input + estimate.output, costInUsd(this.#assistant, estimate, batched) ?? 0];
    const refusal = this.#budget.refusal(tokens, usd);
    if (!refusal) this.#budget.commit(1, tokens, usd);
    return refusal ?? estimate;
  }

  /** A call that brought no reply is not billed. It still counts as a call. */
  release(reserved: Tokens): void {
    this.#budget.commit(0, -reserved.input - reserved.output, -(costInUsd(this.#assistant, reserved, false) ?? 0));
  }

  /** Replaces the estimate with what was used. With no count from the service, the estimate stands in the budget. */
  settle(reserved: Tokens | undefined, used: Tokens | undefined, batched: boolean): void {
    this.#used.calls++;
    if (!used) {
      this.#used.uncounted++;
      return;
    }
    this.#used.input += used.input;
    this.#used.output += used.output;
    this.#used.usd += costInUsd(this.#assistant, used, batched) ?? 0;
    if (!reserved) return;
    const beyond = { input: used.input - reserved.input, output: used.output - reserved.output };
    this.#budget.commit(0, beyond.input + beyond.output, costInUsd(this.#assistant, beyond, batched) ?? 0);
  }
}
