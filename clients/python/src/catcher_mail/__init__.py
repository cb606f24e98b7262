"""Get the right mail from catcher, exactly once, with its code and link, or be told why not."""

from .budget import Attempt, BudgetReceipt, LateMailWarning
from .client import Catcher
from .errors import CatcherError, HandoffError, RefusalError, StartError, UnreachableError
from .fault import Fault
from .inbox import Inbox
from .message import Attachment, ClaimedMessage, Message
from .models import Address, Checks, Expectation, ListedMessage, MessageList, Provider, Receipt
from .server import Server, start_catcher

__all__ = [
    "Address",
    "Attachment",
    "Attempt",
    "BudgetReceipt",
    "Catcher",
    "CatcherError",
    "Checks",
    "ClaimedMessage",
    "Expectation",
    "Fault",
    "HandoffError",
    "Inbox",
    "LateMailWarning",
    "ListedMessage",
    "Message",
    "MessageList",
    "Provider",
    "Receipt",
    "RefusalError",
    "Server",
    "StartError",
    "UnreachableError",
    "start_catcher",
]
