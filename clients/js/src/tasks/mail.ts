import type { Checks, DeliveryEventRequest, DeliveryEventResult } from "../api.js";
import type { Catcher } from "../catcher.js";
import { refuseUnknown } from "../errors.js";
import type { Attachment, Mail } from "../mail.js";
import { taskOptions } from "./arguments.js";

interface MailOptions {
  messageId: string;
}

interface ReadOptions extends MailOptions {
  /** How the bytes become text: "utf8" by default, or "base64" for a binary file. */
  encoding?: BufferEncoding;
}

/** The tasks on a mail that a test has the ID of. */
export type MailTasks = {
  readAttachment: (options: ReadOptions & { filename?: string; index?: number }) => Promise<string>;
  readSource: (options: ReadOptions) => Promise<string>;
  checkMessage: (options: MailOptions) => Promise<Checks>;
  sendProviderEvent: (options: MailOptions & DeliveryEventRequest) => Promise<DeliveryEventResult>;
};

export function mailTasks(catcher: Catcher): MailTasks {
  function find(given: MailOptions, otherOptions: string[]): Promise<Mail> {
    const options = taskOptions(given, "{ messageId: mail.id }");
    if (!options.messageId) throw new TypeError("This task needs { messageId: mail.id }.");
    refuseUnknown("This task", options, ["messageId", ...otherOptions]);
    return catcher.message(options.messageId);
  }

  return {
    async readAttachment(given) {
      const mail = await find(given, ["filename", "index", "encoding"]);
      const bytes = await pickAttachment(mail, given).bytes();
      return bytes.toString(given.encoding);
    },
    async readSource(given) {
      const mail = await find(given, ["encoding"]);
      const bytes = await mail.raw();
      return bytes.toString(given.encoding);
    },
    async checkMessage(given) {
      const mail = await find(given, []);
      return mail.checks();
    },
    async sendProviderEvent(given) {
      const mail = await find(given, ["type", "recipient"]);
      return mail.providerEvent({ type: given.type, recipient: given.recipient });
    },
  };
}

function pickAttachment(mail: Mail, { filename, index }: { filename?: string; index?: number }): Attachment {
  let matches = mail.attachments;
  if (index !== undefined) matches = matches.slice(index, index + 1);
  if (filename !== undefined) matches = matches.filter((attachment) => attachment.filename === filename);
  const [match, ...others] = matches;
  if (match && others.length === 0) return match;
  const names = JSON.stringify(mail.attachments.map((attachment) => attachment.filename));
  throw new Error(`${matches.length} attachments of mail ${mail.id} fit. Give the filename or index of one of ${names}.`);
}
