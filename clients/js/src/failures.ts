import type { Expectation, Observed, Receipt } from "./api.js";
import { HandoffError } from "./errors.js";

/** The error for a claim that got no mail. Its message is made from the server's redacted copy alone. */
export function claimFailure(receipt: Receipt, attempts: Receipt[] = [], note?: string): HandoffError {
  const safe = redacted(receipt);
  const filter = JSON.stringify({ ...safe.filter, inbox: undefined, run: undefined });
  const message = describe(safe, [
    ["note", note],
    ["inbox", safe.inboxId && `${safe.inboxId} (${safe.inbox ?? ""})`],
    ["filter", filter === "{}" ? null : filter],
    ["run", safe.runId],
    ["waited", `${safe.elapsedMs} ms, and ${safe.inWindow} mail(s) came to anyone after the boundary`],
    ["attempts", attempts.map((attempt) => attempt.verdict).join(", ")],
    ...safe.observed.map(observedFact),
    ["report", safe.runUrl],
  ]);
  return new HandoffError(message, receipt, attempts);
}

/** The error for an expectation that was not met. The server has redacted its explanation. */
export function countFailure(
  outcome: Expectation,
  { inbox, run, url }: { inbox?: string; run?: string; url: string },
): HandoffError {
  const message = describe(outcome, [
    ["inbox", inbox],
    ["run", run],
    ["observed", outcome.messageIds.slice(0, 10).join(", ")],
    ["report", run && `${url}/runs/${run}`],
  ]);
  return new HandoffError(message, outcome);
}

export function redacted(receipt: Receipt): Receipt {
  if (!receipt.redacted) {
    throw new Error("The answer to a claim has no redacted receipt. Check that CATCHER_URL names a catcher.");
  }
  return receipt.redacted;
}

type Fact = [name: string, value: string | null | undefined];

function observedFact({ messageId, subject, reason, detail }: Observed): Fact {
  return ["observed", `${messageId} ${JSON.stringify(subject)}, ${reason}: ${detail}`];
}

function describe({ verdict, explanation }: Receipt | Expectation, facts: Fact[]): string {
  const lines = [`${verdict}: ${explanation}`];
  for (const [name, value] of facts) {
    const label = `${name}:`.padEnd(10);
    if (value) lines.push(`  ${label}${value}`);
  }
  return lines.join("\n");
}
