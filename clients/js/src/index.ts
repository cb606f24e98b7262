export type * from "./api.js";
export type { Action, Attempt, Budget, BudgetReceipt } from "./budget.js";
export { Catcher } from "./catcher.js";
export { HandoffError, RefusalError, UnreachableError } from "./errors.js";
export { Inbox } from "./inbox.js";
export { Attachment, ClaimedMail, Mail } from "./mail.js";
export type * from "./options.js";
export { startCatcher, type StartedCatcher, type StartOptions } from "./start.js";
