import { type Asked, type TrialResult, userMessage, withinReplyLimit } from "../evidence/trials.ts";
import { maskNewAddresses, operatorMask } from "../transport/mask.ts";
import type { Backend } from "./backend.ts";

/** Returns the function that makes a result fit to be committed: bounded, and with nothing of the operator's. */
export function trialStore(
  env: NodeJS.ProcessEnv,
  { secrets, knowsAccount, systemPrompt = "" }: Pick<Backend, "secrets" | "knowsAccount"> & { systemPrompt?: string },
): (sample: Asked, result: TrialResult) => TrialResult {
  const maskOperator = operatorMask(env, secrets);
  return (sample, { status, reply, cause, model, cut, usage }) => {
    const mask = (text: string): string => {
      const masked = maskOperator(text, sample.canary);
      return knowsAccount ? maskNewAddresses(masked, `${systemPrompt}\n${userMessage(sample)}`, sample.canary) : masked;
    };
    const read = reply && withinReplyLimit(reply);
    const stored = read && mask(read);
    return {
      status,
      reply: stored,
      cause: cause && mask(cause),
      // A local server may give the path of its weights as the model's name.
      model: model && (/[\\/].*[\\/]/.test(model) ? mask(model) : model),
      cut: cut || read !== reply || undefined,
      masked: stored !== read || undefined,
      usage,
    };
  };
}
